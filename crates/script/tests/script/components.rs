//! Reflected components and functions, with no binding code.

use wigeon_core::Color;
use wigeon_core::math::{Quat, vec2};

use crate::support::{Boat, DUCK, Game, Hull, assert_has, duck};

#[test]
fn every_kind_of_field_is_written_and_read_back() {
    let game = Game::after(
        "local boat = self.entity.Boat
        boat.damage, boat.speed, boat.label, boat.size = 3, 1.5, 'Teal', vector.create(2, 4)
        boat.color, boat.flag, boat.tows, boat.anchor = '#ff0000', 'art//flag.txt', self.entity, 2
        boat.hull, boat.route, boat.cargo = { round = { radius = 2 } }, { vector.one, { 3, 4 } }, { figs = 2 }
        boat.color = { a = 0.5 }
        self.entity.Transform.rotation = 45
        print(boat.harm, boat.speed, boat.label, boat.size, boat.color.r, boat.color.a, boat.flag, boat.tows.name)
        print(boat.anchor, boat.hull.round.radius, boat.route[2], boat.cargo.figs, self.entity.Transform.rotation)",
    );
    assert_eq!(game.printed(), "3 1.5 Teal 2, 4, 0 1 0.5 art/flag.txt duck|2 2 3, 4, 0 2 0, 0, 45");
    let boat = game.boat();
    assert_eq!(
        (boat.color, &boat.hull),
        (Color::hex(0xff0000).with_alpha(0.5), &Hull::Round { radius: 2.0 })
    );
    assert_eq!(boat.route, [vec2(1.0, 1.0), vec2(3.0, 4.0)]);
    assert_eq!(game.transform("duck").rotation, Quat::from_rotation_z(45_f32.to_radians()));
}

#[test]
fn assigning_a_component_copies_all_of_it() {
    let game = Game::after(
        "local other, boat = world.create('other'), self.entity.Boat
        other.Boat = { anchor = 2 }
        boat.damage, boat.flag, boat.anchor = 3, 'art/flag.txt', nil
        other.Boat = boat
        boat.damage = 4
        print(other.Boat.damage, other.Boat.flag, other.Boat.anchor)
        print(select(2, pcall(function() other.Boat = other.Transform end)))",
    );
    let printed = game.printed();
    assert_has(&printed, "3 art/flag.txt nil|");
    assert_has(&printed, "expected a `Boat`, but was given a `Transform`");
}

#[test]
fn a_table_adds_a_component_or_changes_some_fields_and_nil_removes_it() {
    let game = Game::after(
        "local other = world.create('other')
        print(other.Boat, other:has('Boat'))
        other.Boat = { damage = 2 }
        other:add('Boat', { hull = 'round' })
        other:set('Boat.hull.round.radius', 5)
        print(other.Boat.damage, other:get('Boat.hull.round.radius'))
        self.entity.Boat = nil",
    );
    assert_eq!(game.printed(), "nil false|2 5");
    assert!(!game.world.has::<Boat>(game.entity("duck")));
}

#[test]
fn a_script_can_attach_another() {
    let first = duck(
        "function Duck:start() world.create().Script = { source = 'b.luau', fields = { at = vector.one, of = self.entity } } end",
    );
    let second = "return { at = vector.zero, of = field.entity(), start = function(self) print(self.at, self.of.name) end }";
    assert_eq!(
        Game::new(DUCK, &[("duck.luau", &first), ("b.luau", second)]).step(1).printed(),
        "1, 1, 1 duck"
    );
}

#[test]
fn each_slip_names_its_line_its_cause_and_a_fix() {
    let slips = [
        ("self.entity.Baot.speed = 1", "did you mean `Boat`?"),
        ("self.entity.Boat.sped = 1", "Boat: unknown field `sped`; did you mean `speed`?"),
        ("self.entity.Boat.speed = 'fast'", "Boat.speed: expected a number, but found a string"),
        ("self.entity.Boat.speed = -1", "-1 is out of range; use 0 or more"),
        ("self.entity.Boat.speed = 1e300", "out of range"),
        ("self.entity.Boat.damage = 1.5", "not a whole number"),
        ("self.entity.Transform.position = vector.one * (0 / 0)", "NaN is out of range"),
        ("self.entity.Boat.hull = 'rond'", "did you mean `round`?"),
        (
            "self.entity:set('Boat.hull', { round = {} }) self.entity:set('Boat.hull.round.radius', 0)",
            "above 0",
        ),
        ("self.entity.Boat.color = { 255, 0, 0 }", "#rrggbb"),
        ("self.entity.Boat.flag = '../secret'", "Boat.flag"),
        ("self.entity.Boat.route = { vector.one, 2 }", "item 2: expected a vector"),
        ("self.entity.Boat.color.a = 0", "is a copy, so assign to the component's field"),
        ("self.entity.Transform.position.x = 1", "make a new one with `vector.create`"),
        ("self.entity.Transform = nil", "every entity keeps its `Transform`"),
        ("self.entity.position = vector.one", "use `Transform.position`"),
        ("self.entity.id = 'x'", "cannot be changed"),
        ("self.entity.parent = self.entity", "duck.luau:1"),
        ("self.entity.children()", "call its methods with `:`"),
        ("wrold.find('x')", "unknown global `wrold`; did you mean `world`?"),
        ("world.fnid('x')", "did you mean `find`?"),
        ("world.find()", "world.find: `name`: expected a string, but found nil"),
        ("world.find('a', 'b')", "it takes (name)"),
        ("world.spawn('nothing.scene.json')", "nothing.scene.json"),
        ("harbour.build({ colour = '#fff' })", "did you mean `color`?"),
        ("harbour.echo({ print })", "a function is not plain data"),
    ];
    for (code, expected) in slips {
        let game = Game::after(code);
        assert_has(game.error(), expected);
        assert!(game.error().starts_with("duck.luau:1: "), "{}", game.error());
    }
}

#[test]
fn a_despawned_entity_gives_a_clear_error_even_when_its_slot_is_reused() {
    for usage in [
        "_ = old.name",
        "_ = old.Boat",
        "_ = boat.speed",
        "boat.speed = 1",
        "old:children()",
        "old:send('x')",
        "old.Boat = {}",
    ] {
        let game = Game::after(&format!(
            "local old, _ = world.create() old.Boat = {{}} local boat = old.Boat
            old:despawn() old:despawn() world.create().Boat = {{}}
            print(old.exists) {usage}"
        ));
        assert_eq!(game.printed_anyway(), "false");
        assert_has(game.error(), "duck.luau:3: the entity has been despawned; check `entity.exists` first");
    }
}

#[test]
fn functions_take_sparse_tables_and_any_plain_data_crosses_both_ways() {
    let game = Game::after(
        "print(harbour.build({ damage = 4 }).damage, harbour.build().hull)
        local back = harbour.echo({ 1, [5] = '\\xff', at = vector.one, [self.entity] = { far = math.huge, ['$x'] = true } })
        print(back[1], back[5] == '\\xff', back.at, back[self.entity].far, back[self.entity]['$x'], harbour.echo(nil))",
    );
    assert_eq!(game.printed(), "4 raft|1 true 1, 1, 1 inf true nil");
}

#[test]
fn an_entity_turns_its_front_towards_a_direction_by_the_short_way_under_any_parent() {
    let game = Game::after(
        "local parent, it = world.create(), world.create()
        parent.Transform.rotation = vector.create(0, 170, 0)
        it:attach(parent)
        local function turn(x, y, z, degrees)
            it:turn_towards(vector.create(x, y, z), degrees)
            local front = it:direction(vector.create(0, 0, 1))
            print(math.round(math.deg(math.atan2(front.x, front.z))))
        end
        turn(-1, 0, 0, 30)
        turn(0, 1, 0)
        turn(5, 9, 0)",
    );
    assert_eq!(game.printed(), "-160|-160|90");
}

#[test]
fn a_child_that_must_be_there_is_found_or_named_with_the_nearest_spelling() {
    let game = Game::after(
        "local wing = world.create('wing')
        wing:attach(self.entity)
        world.create('feather'):attach(wing)
        print(self.entity:child('wing/feather').name)
        self.entity:child('wing/fether')",
    );
    assert_eq!(game.printed_anyway(), "feather");
    assert_has(game.error(), "entity `wing`: unknown child `fether`; did you mean `feather`?");
}

#[test]
fn a_name_in_the_code_and_a_name_in_a_variable_reach_the_same_fields() {
    let game = Game::after(
        "local entity, names = self.entity, { 'Boat', 'speed', 'Transform', 'position' }
        local boat, speed, transform, position = table.unpack(names)
        entity.Boat.speed = 2
        entity[transform][position] = vector.one
        print(entity[boat][speed], entity.Transform.position, entity[boat] == entity.Boat)
        entity[boat][speed] += 1
        entity.Transform.position += vector.one
        print(entity.Boat.speed, entity[transform][position], entity[transform] == entity.Transform)
        local gone = world.create()
        local kept = gone.Transform
        gone:despawn()
        print((pcall(function() return kept.position end)), (pcall(function() kept.position = vector.one end)))",
    );
    assert_eq!(game.printed(), "2 1, 1, 1 true|3 2, 2, 2 true|false false");
}

#[test]
fn a_map_is_replaced_whole_whatever_keys_it_had() {
    let game = Game::after(
        "local boat = self.entity.Boat
        for _, cargo in { { figs = 1, nuts = 2 }, { figs = 3, nuts = 4 }, { figs = 5 }, { nuts = 6 } } do
            boat.cargo = cargo
            print(boat.cargo.figs, boat.cargo.nuts)
        end",
    );
    assert_eq!(game.printed(), "1 2|3 4|5 nil|nil 6");
}
