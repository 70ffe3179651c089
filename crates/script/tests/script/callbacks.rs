//! When scripts are called, and how they reach each other.

use wigeon_core::math::{Vec3, vec3};
use wigeon_scene::Transform;

use crate::support::{Bump, DUCK, Game, assert_has, duck, named, scene};

const TELLS: &str = "
    function Duck:start() print('start', self.entity.name) end
    function Duck:update() print('update', self.entity.name) end
    function Duck:late_update() print('late', self.entity.name) end
    function Duck:destroy() print('destroy', self.entity.exists) end";

#[test]
fn the_script_of_the_manual_moves_its_entity() {
    let source = r#"
        local Duck = { speed = 4 }
        function Duck:start() print("hello from", self.entity.name) end
        function Duck:update(dt: number)
            self.entity.Transform.position += vector.create(self.speed * dt, 0, 0)
        end
        return Duck"#;
    let entity =
        "{ id: 'duck', name: 'Duck', components: { Script: { source: 'duck.luau', fields: { speed: 6 } } } }";
    let mut game = Game::new(entity, &[("duck.luau", source)]);
    assert_eq!(game.step(60).printed(), "hello from Duck");
    assert!(game.transform("Duck").position.abs_diff_eq(Vec3::X * 6.0, 1e-4));
}

#[test]
fn all_scripts_start_before_any_updates_and_older_entities_go_first() {
    let mut game = Game::new(&(named("b", "duck") + &named("a", "duck")), &[("duck.luau", &duck(TELLS))]);
    assert_eq!(game.step(1).printed(), "start b|start a|update b|update a|late b|late a");
}

#[test]
fn several_scripts_of_one_entity_run_in_their_order_with_their_own_state() {
    let source = "local S = { word = 'none' } function S:start() print(self.word) end return S";
    let scripts =
        "[{ source: 'b.luau', fields: { word: 'one' } }, { source: 'a.luau' }, { source: 'b.luau' }]";
    let entity = format!("{{ id: 'e', components: {{ Script: {scripts} }} }}");
    assert_eq!(
        Game::new(&entity, &[("a.luau", source), ("b.luau", source)]).step(1).printed(),
        "one|none|none"
    );
}

#[test]
fn a_disabled_entity_keeps_its_state_and_waits() {
    let mut game = Game::with_duck("Duck.n = 0 function Duck:update() self.n += 1 print(self.n) end");
    let entity = game.entity("duck");
    game.step(1).world.set_enabled(entity, false);
    game.step(3).world.set_enabled(entity, true);
    assert_eq!(game.step(1).printed(), "1|2");
}

#[test]
fn destroy_is_called_once_however_a_script_goes() {
    type Way = fn(&mut Game);
    let ways: [(Way, &str); 4] = [
        (|game| _ = game.world.despawn(game.entity("duck")), "destroy false"),
        (|game| _ = game.world.remove::<wigeon_script::Script>(game.entity("duck")), "destroy true"),
        (
            |game| {
                game.world.set_enabled(game.entity("duck"), false);
                game.step(1);
                game.world.despawn(game.entity("duck"));
            },
            "destroy false",
        ),
        (
            |game| {
                game.in_step(|scripts, host| scripts.leave_scene(host));
                game.write("next.scene.json", &scene(""));
                game.world.change_scene(&game.assets, &game.assets.load("next.scene.json").unwrap()).unwrap();
            },
            "destroy true",
        ),
    ];
    for (way, expected) in ways {
        let mut game = Game::with_duck(TELLS);
        game.step(1).printed();
        way(&mut game);
        assert_eq!(game.step(3).printed(), expected);
    }
}

#[test]
fn a_kept_entity_and_the_shared_store_outlive_the_scene() {
    let body = "function Duck:start() self.entity:keep() shared.score = 7 end
        function Duck:destroy() print('destroyed') end
        function Duck:ask() print('still here') end";
    let reader = "return { start = function() print(shared.score, world.broadcast('ask')) end }";
    let next = scene(&named("reader", "reader"));
    let mut game =
        Game::new(DUCK, &[("duck.luau", &duck(body)), ("reader.luau", reader), ("next.scene.json", &next)]);
    game.step(1).in_step(|scripts, host| scripts.leave_scene(host));
    game.world.change_scene(&game.assets, &game.assets.load("next.scene.json").unwrap()).unwrap();
    assert_eq!(game.step(1).printed(), "still here|7 true");
}

#[test]
fn a_spawned_prefab_takes_fields_before_it_starts_and_leaves_nothing_behind() {
    let bullet = "local Bullet = { damage = 1 }
        function Bullet:start() print('fired', self.damage, self.entity.Transform.position) end
        function Bullet:update() self.entity:despawn() end
        function Bullet:destroy() print('gone at', self.entity.Transform.position.x) end
        return Bullet";
    let gun = duck(
        "function Duck:start() world.spawn('bullet.scene.json', vector.create(2, 3)):script().damage = 5 end",
    );
    let files = [
        ("duck.luau", &*gun),
        ("bullet.luau", bullet),
        ("bullet.scene.json", &scene(&named("it", "bullet"))),
    ];
    let mut game = Game::new(DUCK, &files);
    assert_eq!(game.step(2).printed(), "fired 5 2, 3, 0|gone at 2");
    assert_eq!(game.world.len(), 1);
}

#[test]
fn a_message_reaches_every_script_at_once_and_an_error_stops_only_its_receiver() {
    let sender = duck(
        "function Duck:update() print(world.find('t'):send('hit', 3, nil, 'x'), self.entity:send('no')) end",
    );
    let broken = "return { hit = function() error('ouch') end }";
    let sound = "return { hit = function(self, ...) print(...) end }";
    let target = "{ id: 't', components: { Script: [{ source: 'broken.luau' }, { source: 'sound.luau' }] } }";
    let mut game = Game::new(
        &format!("{DUCK}, {target}"),
        &[("duck.luau", &sender), ("broken.luau", broken), ("sound.luau", sound)],
    );
    assert_eq!(game.step(2).printed_anyway(), "3 nil x|true false|3 nil x|true false");
    assert_has(game.error(), "broken.luau:1: ouch");
    assert_eq!(game.scripts.error_count(), 1);
}

#[test]
fn events_arrive_as_callbacks_before_late_update() {
    let mut game = Game::with_duck(
        "function Duck:bumped(bump) print(bump.other.name, bump.speed) end function Duck:late_update() print('late') end",
    );
    let (entity, gone) = (game.entity("duck"), game.world.spawn(()));
    game.world.despawn(gone);
    game.events.send(gone, Bump::default());
    game.events.send(entity, Bump { other: entity, speed: 2.0 });
    assert_eq!(game.step(1).printed(), "duck 2|late");
}

#[test]
fn scripts_find_entities_by_name_tag_component_and_place() {
    let entities =
        "{ id: 'fleet', components: { Transform: { position: [10, 0, 0], rotation: [0, 0, 90] } } },
        { id: 'a', parent: 'fleet', components: { Tags: ['enemy'], Transform: { position: [1, 0, 0] } } },
        { id: 'b', parent: 'fleet', components: { Tags: ['big', 'enemy'], Boat: {} } },
        { id: 'off', enabled: false, components: { Tags: ['enemy'], Boat: {} } },";
    let code = "local function names(list) local all = {} for _, it in list do table.insert(all, it.name) end return table.concat(all, ',') end
        function Duck:start()
            local fleet = world.find('fleet')
            print(names(world.tagged('enemy')), names(world.with('Boat')), names(fleet:children()), world.find('nobody'))
            fleet:find('a'):set_tag('enemy', false)
            self.entity:set_tag('enemy')
            print(names(world.tagged('enemy')), fleet:find('b').parent == fleet, math.round(fleet:find('a'):world_position().y))
            fleet:find('a').parent = nil
        end";
    let mut game = Game::new(&format!("{entities}{DUCK}"), &[("duck.luau", &duck(code))]);
    assert_eq!(game.step(1).printed(), "a,b b,duck a,b nil|b,duck true 1");
    assert!(game.transform("a").position.abs_diff_eq(vec3(10.0, 1.0, 0.0), 1e-5));
}

#[test]
fn a_pause_stops_all_but_real_time_scripts() {
    let menu = "local Menu = { real_time = true }
        function Menu:update(dt)
            print('menu', math.round(dt * 600))
            time.set_paused(time.steps() == 0)
            time.set_scale(0.5)
        end
        return Menu";
    let player = duck("function Duck:update(dt) print('duck', math.round(dt * 600)) end");
    let mut game = Game::new(&(named("menu", "menu") + DUCK), &[("menu.luau", menu), ("duck.luau", &player)]);
    assert_eq!(game.step(3).printed(), "menu 10|duck 10|menu 10|menu 10|duck 5");
}

#[test]
fn draw_keeps_its_own_view_and_its_own_randomness() {
    let mut game = Game::with_duck(
        "function Duck:draw(dt, view) view.time = (view.time or 0) + dt math.random() print(view.time) end
        function Duck:update() self.count = 1 end",
    );
    let rng = game.step(1).rng.clone();
    assert_eq!(game.draw().draw().step(1).draw().printed(), "0.25|0.5|0.75");
    assert_eq!(game.rng.next_u64(), rng.clone().next_u64());
}

#[test]
fn draw_cannot_change_the_game_and_its_error_stops_only_drawing() {
    let attempts = [
        "self.count = 0",
        "self.list[1].deep = 0",
        "table.insert(self.list, 1)",
        "rawset(shared, 'x', 1)",
        "shared.box.x = 2",
        "world.find('other'):script().count = 0",
        "view.kept = { world.find('other'):script() }",
        "view.later = function() self.count = 0 end",
        "self.entity.Transform.position = vector.one",
        "self.entity:despawn()",
        "self.entity:send('update')",
        "timer.after(self, 1, 'update')",
        "time.set_paused(true)",
    ];
    for attempt in attempts {
        let code = format!(
            "Duck.count = 0 Duck.list = {{ {{}} }}
            function Duck:update() self.count += 1 self.list[1].deep = 1 shared.box = shared.box or {{}} print(self.count) end
            function Duck:draw(dt, view) {attempt} end"
        );
        let files = [("duck.luau", &*duck(&code)), ("other.luau", "return { count = 1 }")];
        let mut game = Game::new(&(named("other", "other") + DUCK), &files);
        assert_eq!(game.step(1).draw().draw().step(1).printed_anyway(), "1|2", "{attempt}");
        assert_has(game.error(), if attempt.starts_with("view") { "`view` holds" } else { "`draw` can" });
        assert_eq!((game.scripts.error_count(), game.transform("duck")), (1, Transform::IDENTITY));
    }
}
