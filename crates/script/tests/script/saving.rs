//! Script state in saved games, which outlive changes to the code.

use wigeon_core::data::{Value, parse_json, to_json};
use wigeon_core::math::Rng;
use wigeon_scene::SavedWorld;

use crate::support::{DUCK, Game, assert_has, duck, named};

type Saved = (SavedWorld, Value);

/// The scripts' part goes through text, as it does in a file.
fn save(game: &mut Game) -> Saved {
    let (world, links) = game.world.save(&game.assets).unwrap();
    let text = to_json(&game.scripts.export(&game.world, &links).unwrap());
    (world, parse_json(text.as_bytes()).unwrap().value)
}

fn load<'a>(game: &'a mut Game, (world, scripts): &Saved) -> &'a mut Game {
    let (links, _) = game.world.load(world, &game.assets).unwrap();
    game.scripts.import(&game.world, scripts, &links).unwrap();
    game
}

const EVERY_KIND: &str = "
    local MOODS, Egg = { calm = {} }, {} Egg.__index = Egg
    function Egg:size() return self.grams end
    function Duck:start()
        local friend, gone, ring = world.create('friend'), world.create(), {}
        gone:despawn()
        ring.next, ring.owner = ring, self
        self.plain = { 0.1, -math.huge, 0 / 0, 'é', '\\xff', false, vector.create(1, 2, 0.1), 2 ^ 53 }
        self.keys = { 'one', [3] = 'three', [friend] = 'friend', ['$ref'] = 'marked', [true] = 'flag' }
        self.friend, self.gone, self.boat, self.mood = friend, gone, self.entity.Boat, MOODS.calm
        self.egg, self.fixed, self.ring, shared.ring = setmetatable({ grams = 60 }, Egg), table.freeze({}), ring, ring
        for _ = 1, 500 do self.chain = { next = self.chain } end
        timer.after(self, 1, 'tell', friend)
        timer.tween(self, { field = 'Boat.speed', to = 8, seconds = 2 })
    end
    function Duck:tell(friend)
        local links, link = 0, self.chain
        while link do links, link = links + 1, link.next end
        print(self.plain[1], self.plain[2], self.plain[3] ~= self.plain[3], self.plain[4], self.plain[5] == '\\xff')
        print(self.plain[6], self.plain[7] == vector.create(1, 2, 0.1), self.plain[8])
        print(self.keys[1], self.keys[3], self.keys[friend], self.keys['$ref'], self.keys[true])
        print(self.friend.name, self.gone.exists, math.round(self.boat.speed), self.mood == MOODS.calm, self.egg:size())
        print(table.isfrozen(self.fixed), self.ring.next == shared.ring, self.ring.owner == self, links)
    end";

#[test]
fn every_kind_of_state_comes_back_in_another_run() {
    let mut game = Game::with_duck(EVERY_KIND);
    let saved = save(game.step(30));
    let expected = "0.1 -inf true é true|false true 9007199254740992|one three friend marked flag|\
                    friend false 4 true 60|true true true 500";
    assert_eq!(game.step(30).printed(), expected);
    let mut other = Game::with_duck(EVERY_KIND);
    assert_eq!(save(load(other.step(7), &saved)).1, saved.1);
    assert_eq!(other.step(30).printed(), expected);
}

#[test]
fn loading_calls_neither_destroy_nor_start_and_drops_later_state() {
    let mut game = Game::with_duck(
        "Duck.n, Duck.spent = 0, 1
        function Duck:start() print('start') self.spent = nil end
        function Duck:destroy() print('destroy') end
        function Duck:update() self.n += 1 print(self.n, self.spent, shared[self.n]) shared[self.n] = 'seen' end",
    );
    let saved = save(game.step(1));
    assert_eq!(load(game.step(1), &saved).step(1).printed(), "start|1 nil nil|2 nil nil|2 nil nil");
}

#[test]
fn a_patch_may_add_and_remove_fields_scripts_and_constants() {
    let old = duck("local LOST = {} Duck.kept = 1 function Duck:start() self.kept, self.lost = 2, LOST end");
    let before = named("cut", "duck") + DUCK;
    let saved = save(Game::new(&before, &[("duck.luau", &old)]).step(1));

    let new = duck(
        "Duck.kept, Duck.added = 5, 6 function Duck:update() print(self.kept, self.added, self.lost) end",
    );
    let fresh = "return { start = function() print('fresh') end }";
    let after = "{ id: 'duck', components: { Script: [{ source: 'fresh.luau' }, { source: 'duck.luau' }] } }";
    let mut patched = Game::new(after, &[("duck.luau", &new), ("fresh.luau", fresh)]);
    assert_eq!(load(&mut patched, &saved).step(1).printed(), "fresh|2 6 nil");
}

#[test]
fn a_script_that_has_moved_keeps_its_state_and_its_constants() {
    let source = duck(
        "local CALM = {} function Duck:start() self.n, self.mood = 7, CALM end
        function Duck:update() print(self.n, self.mood == CALM) self.n += 1 end",
    );
    let saved = save(Game::new(&named("a", "duck"), &[("duck.luau", &source)]).step(1));
    let mut moved = Game::new(&named("a", "drake"), &[("drake.luau", &source)]);
    moved.memory.insert_moved("duck.luau".parse().unwrap(), "drake.luau".parse().unwrap());
    assert_eq!(load(&mut moved, &saved).step(1).printed(), "8 true");
}

#[test]
fn a_disabled_entity_keeps_its_saved_state_until_it_wakes() {
    let mut game = Game::with_duck("Duck.n = 0 function Duck:update() self.n += 1 print(self.n) end");
    let entity = game.entity("duck");
    game.step(1).world.set_enabled(entity, false);
    let saved = save(game.step(1));
    let entity = load(&mut game, &saved).step(2).entity("duck");
    game.world.set_enabled(entity, true);
    assert_eq!(game.step(1).printed(), "1|2");
}

#[test]
fn another_format_is_refused_and_changes_nothing() {
    let mut game = Game::with_duck("Duck.n = 0 function Duck:update() self.n += 1 print(self.n) end");
    game.step(1);
    let (_, links) = game.world.save(&game.assets).unwrap();
    let error = game.scripts.import(&game.world, &Value::map([("format", 2.into())]), &links).unwrap_err();
    assert_has(&error.to_string(), "not of format 1");
    assert_eq!(game.step(1).printed(), "1|2");
}

/// Overwrites one part of `value`, at some depth, with `junk`.
fn spoil(value: &mut Value, junk: &Value, rng: &mut Rng) {
    let mut parts: Vec<_> = match value {
        Value::List(items) => items.iter_mut().collect(),
        Value::Map(map) => map.values_mut().collect(),
        _ => Vec::new(),
    };
    if parts.is_empty() || rng.chance(0.1) {
        *value = junk.clone();
    } else {
        spoil(parts.swap_remove(rng.below(parts.len())), junk, rng);
    }
}

#[test]
fn an_edited_file_loads_as_something_that_can_be_played_and_saved() {
    let junk = "[null, -1, 1e300, 'x', [], [[1]], { '$ref': 0 }, { '$ref': 1 }, { '$constant': '#math' },
        { '$constant': 'none.luau#(script)' }, { '$object': [1], '$frozen': true }, { '$table': [[null, 1]] },
        { '$object': {}, '$metatable': { '$ref': 1 } }, { '$component': [1, 2] }, { '$entity': '99' }]";
    let junk = parse_json(junk.as_bytes()).unwrap().value;
    let (mut game, mut rng) = (Game::with_duck(&EVERY_KIND.replace("500", "2")), Rng::new(3));
    let (world, sound) = save(game.step(59));
    for _ in 0..400 {
        let mut scripts = sound.clone();
        let part = *rng.pick(&["entities", "entities", "entities", "shared", "tables", "timers"]).unwrap();
        let junk = rng.pick(junk.as_list().unwrap()).unwrap();
        spoil(&mut scripts.as_map_mut().unwrap()[part], junk, &mut rng);
        let again = save(load(&mut game, &(world.clone(), scripts)).step(2));
        assert!(again.1.get("entities").is_some());
    }
}
