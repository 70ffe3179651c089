//! Declared fields, from scenes to `self` and back.

use wigeon_core::Reflect;
use wigeon_core::data::{Value, parse_json};
use wigeon_core::reflect::{NoLinks, Reference, apply, to_value, visit_references};
use wigeon_script::Script;

use crate::support::{Game, assert_has, scene};

const HUNTER: &str = "
    local Hunter = { speed = 1, home = vector.zero, prey = field.entity(), call = field.asset('quack.txt'), bag = {} }
    function Hunter:update()
        table.insert(self.bag, 'fish')
        print(self.speed, self.home, self.prey and self.prey.name, self.call, #self.bag)
        self.speed += 1
    end
    return Hunter";

fn hunter(id: &str, fields: &str) -> String {
    format!(
        "{{ id: '{id}', components: {{ Script: {{ source: 'hunter.luau', fields: {{ {fields} }} }} }} }},"
    )
}

fn json(text: &str) -> Value {
    parse_json(text.as_bytes()).unwrap().value
}

#[test]
fn a_scene_gives_numbers_vectors_entities_and_assets_and_each_copy_has_its_own_tables() {
    let given = "speed: 6, home: [1, 2], prey: { '$entity': 'b' }, call: { '$asset': 'honk.txt' }";
    let mut game = Game::new(&(hunter("a", given) + &hunter("b", "")), &[("hunter.luau", HUNTER)]);
    assert_eq!(game.step(1).printed(), "6 1, 2, 0 b honk.txt 1|1 0, 0, 0 nil quack.txt 1");
}

#[test]
fn each_copy_of_a_prefab_refers_to_its_own_entities() {
    let pair = scene(&(hunter("a", "prey: { '$entity': 'b' }") + "{ id: 'b' }"));
    let source = "return { prey = field.entity(), start = function(self) print(self.prey.parent == self.entity.parent) end }";
    let mut game = Game::empty(&[("hunter.luau", source), ("pair.scene.json", &pair)]);
    let prefab = game.assets.load("pair.scene.json").unwrap();
    (0..3).for_each(|_| _ = game.world.spawn_prefab(&game.assets, &prefab, Default::default()).unwrap());
    assert_eq!(game.step(1).printed(), "true|true|true");
}

#[test]
fn a_saved_scene_shows_live_values_and_loads_to_the_same() {
    let mut game = Game::new(&hunter("a", "prey: { '$entity': 'a' }"), &[("hunter.luau", HUNTER)]);
    game.step(2).printed();
    game.scripts.write_fields(&mut game.world);
    let document = game.world.to_document("saved");
    let fields = "{ speed: 3, home: [0, 0, 0], prey: { '$entity': 'a' }, call: { '$asset': 'quack.txt' }, bag: ['fish', 'fish'] }";
    assert_eq!(
        document.get("a").unwrap().components["Script"],
        json(&format!("{{ source: 'hunter.luau', fields: {fields} }}"))
    );

    let mut again = Game::empty(&[("hunter.luau", HUNTER), ("saved.scene.json", &document.to_text())]);
    again.world.add_scene(&again.assets, &again.assets.load("saved.scene.json").unwrap()).unwrap();
    assert_eq!(again.step(1).printed(), game.step(1).printed());
}

#[test]
fn editing_one_field_in_the_scene_changes_only_that_in_the_running_script() {
    let mut game = Game::new(&hunter("a", "speed: 5, home: [1, 1]"), &[("hunter.luau", HUNTER)]);
    game.step(1).printed();
    game.edit("main.scene.json", &scene(&hunter("a", "speed: 5, call: 'honk.txt'")));
    assert_eq!(game.step(1).printed(), "6 0, 0, 0 nil honk.txt 2");
}

#[test]
fn a_value_of_the_wrong_type_is_reported_and_the_default_stands_in() {
    let mut game = Game::new(&hunter("a", "prey: 'a'"), &[("hunter.luau", HUNTER)]);
    assert_eq!(game.step(1).printed_anyway(), "1 0, 0, 0 nil quack.txt 1");
    assert_has(game.error(), r#"field `prey`: expected { "$entity": "its id" }, but found the text "a""#);
}

#[test]
fn a_check_names_mistyped_fields_and_values() {
    let mut game = Game::empty(&[("hunter.luau", HUNTER)]);
    let fields = json("{ sped: 1, home: 'here', prey: { '$entity': 'anyone' } }");
    let faults = game.scripts.check_fields(&"hunter.luau".parse().unwrap(), &fields);
    assert_eq!(faults.iter().map(|(name, _)| name).collect::<Vec<_>>(), ["home", "sped"]);
    assert_has(&faults[1].1.to_string(), "did you mean `speed`?");
}

#[test]
fn an_override_keeps_the_other_fields_and_tools_see_every_reference() {
    let mut script = Script::default();
    for layer in ["{ source: 'a.luau', fields: { x: 1, y: 2 } }", "{ fields: { y: { '$asset': 'b.png' } } }"]
    {
        apply(&mut script, &json(layer), &NoLinks).unwrap();
    }
    let one = to_value(&script, &NoLinks);
    assert_eq!(one, json("{ source: 'a.luau', fields: { x: 1, y: { '$asset': 'b.png' } } }"));
    for mut value in [one.clone(), Value::list([one])] {
        let mut found = Vec::new();
        visit_references(&mut value, Script::type_info(), |kind, name, _| found.push((kind, name.clone())));
        assert_eq!(
            found,
            [(Reference::Asset(Some("script")), "a.luau".into()), (Reference::Asset(None), "b.png".into())]
        );
    }
}
