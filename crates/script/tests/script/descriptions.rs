//! Type definitions and the reference.

use wigeon_script::{Module, definitions, reference};

use crate::support::{Game, assert_has};

#[test]
fn definitions_give_a_games_own_components_and_functions_their_types() {
    let game = Game::empty(&[]);
    let text = definitions(&game.api, game.world.registry());
    for part in [
        "\tBoat: Boat,",
        "\t--- How hurt it is. (a number from 0 to 9)\n\tdamage: number,",
        "\troute: { vector },",
        "\ttows: Entity?,",
        "\tcargo: { [string]: number },",
        "export type Hull = \"raft\"\n\t| { round: { radius: number } }",
        "export type HullInput = \"raft\" | {\n\tround: { radius: number? }?,\n}",
        "\tbuild: (boat: BoatInput?) -> Boat,",
        "\tfind: (name: string) -> Entity?,",
        "declare shared: ",
    ] {
        assert_has(&text, part);
    }
    // Only the type checker knows `declare`.
    let as_code = text.replace("\ndeclare ", "\nlocal ");
    assert_eq!(Module::compile(&"types.luau".parse().unwrap(), &as_code).err(), None);
}

#[test]
fn the_reference_has_functions_events_and_types() {
    let game = Game::empty(&[]);
    let text = reference(&game.api);
    for part in [
        "## harbour\n\nFor tests.",
        "| `harbour.echo(value: any): any` | Gives it back. |",
        "| `entity:has(component: string): boolean` |",
        "| `Script:bumped(event: Bump)` | Something ran into the boat. |",
        "### Bump\n",
        "(vector \\| number)?",
    ] {
        assert_has(&text, part);
    }
}

#[test]
fn the_reference_lists_just_the_functions_that_scripts_find() {
    let libraries = ["field", "time", "timer", "world"];
    let lists = libraries.map(|it| format!("for name in {it} do print('{it}.' .. name) end"));
    let game = Game::after(&lists.join(" "));
    let text = reference(&game.api);
    let calls = text.lines().filter_map(|line| Some(line.strip_prefix("| `")?.split_once('(')?.0));
    let is_listed = |call: &&str| call.split_once('.').is_some_and(|(it, _)| libraries.contains(&it));
    assert_eq!(calls.clone().filter(is_listed).collect::<Vec<_>>().join("|"), game.printed());

    let methods: Vec<_> = calls.filter_map(|call| call.strip_prefix("entity:")).collect();
    let checks: Vec<_> = methods.iter().map(|name| format!("print(type(self.entity.{name}))")).collect();
    assert_eq!(Game::after(&checks.join(" ")).printed(), vec!["function"; methods.len()].join("|"));
    assert!(methods.contains(&"despawn") && methods.contains(&"children"));
}
