//! Exact snapshots of script state, and the parts that a state hash is made of.

use wigeon_core::Entity;
use wigeon_core::math::Rng;

use crate::support::{DUCK, Game, assert_has, duck, named, scene};

/// Does a little of everything at random, and folds the order of each loop into what it prints.
const CHAOS: &str = "
    local Bee = { sum = 0, bag = {}, list = {} }
    local MOODS = { { gain = 1 }, { gain = 2 } }
    local function mix(self, value)
        local text = tostring(value)
        for at = 1, #text do self.sum = (self.sum * 31 + string.byte(text, at)) % 1000003 end
    end
    function Bee:start()
        shared.seen = shared.seen or {}
        self.mood = MOODS[math.random(2)]
        timer.every(self, 0.05 + math.random() / 10, 'buzz', self.bag)
    end
    function Bee:buzz(bag) bag[`k{math.random(30)}`] = if math.random(3) > 1 then self.mood.gain else nil end
    function Bee:destroy() shared.seen[self.entity] = nil print('gone', self.sum) end
    function Bee:update()
        local bees, roll = world.with('Script'), math.random(60)
        local other = bees[math.random(#bees)]
        shared.seen[other] = self.list
        self.bag[math.random(-3, 12)] = if roll % 2 == 0 then other else nil
        if roll % 3 == 0 then table.remove(self.list, 1) else table.insert(self.list, roll) end
        for key, value in self.bag do mix(self, key) mix(self, value) end
        for entity, list in shared.seen do mix(self, entity) mix(self, #list) end
        if roll < 4 and #bees < 8 then world.spawn('bee.scene.json')
        elseif roll < 6 and #bees > 2 then other:despawn()
        elseif roll < 8 then timer.tween(self, { entity = other, field = 'Transform.position.x', to = roll, seconds = 0.2 })
        elseif roll < 10 then other:send('buzz', self.bag)
        elseif roll < 11 and #bees > 2 then other.enabled = false shared.asleep = other
        elseif roll < 14 and shared.asleep and shared.asleep.exists then shared.asleep.enabled = true
        end
    end
    function Bee:draw(dt, view) view.luck = math.random() + #self.list end
    return Bee";

fn hive() -> Game {
    let files = [("bee.luau", CHAOS), ("bee.scene.json", &scene(&named("bee", "bee")))];
    Game::new(&(named("a", "bee") + &named("b", "bee")), &files)
}

fn parts(game: &mut Game) -> Vec<(String, Entity, Vec<u8>)> {
    let mut parts = Vec::new();
    game.scripts.visit_state(&game.world, |owner, field, entity, bytes| {
        parts.push((format!("{owner} {field}"), entity, bytes.to_vec()));
    });
    parts
}

/// So a run of an engine that is built without scripts replays in the full one.
#[test]
fn with_no_scripts_there_is_no_state() {
    let mut game = Game::new("", &[]);
    assert_eq!(parts(&mut game), []);
}

#[test]
fn a_run_goes_the_same_way_however_often_it_is_restored_or_drawn() {
    let (mut plain, mut restless, mut rng) = (hive(), hive(), Rng::new(9));
    for step in 0..300 {
        plain.step(1);
        let printed = restless.step(1).printed();
        if rng.chance(0.3) {
            let snapshot = restless.draw().snapshot();
            if rng.chance(0.05) {
                restless = hive();
            }
            restless.step(rng.below(3)).restore(&snapshot).printed();
            assert_eq!(restless.snapshot().scripts, snapshot.scripts, "step {step}");
        }
        assert_eq!((plain.printed(), plain.world.state_hash()), (printed, restless.world.state_hash()));
        assert!(parts(&mut plain) == parts(&mut restless), "step {step}");
    }
    assert!(plain.world.len() > 2);
}

#[test]
fn equal_state_gives_equal_bytes_whatever_its_history() {
    let bytes = |code: &str| Game::after(code).snapshot().scripts;
    let direct = bytes("self.t = { 1, 2, a = 1, b = 2 }");
    let winding = "local t = {} for n = 40, 1, -1 do t[n], t[`k{n}`] = n, n end
        t.b = 2 t.a = 1 for n = 1, 40 do t[`k{n}`], t[n + 2] = nil, nil end self.t = t";
    assert_eq!(direct, bytes(winding));
    assert_ne!(direct, bytes("self.t = { 1, 2, a = 1, b = 3 }"));
    assert_ne!(bytes("self.a, self.b = {}, {}"), bytes("self.a = {} self.b = self.a"));
}

#[test]
fn the_first_part_to_differ_names_the_script_the_field_and_the_entity() {
    let mut one = Game::after("self.age, self.bag, self.zoom = 1, { figs = { 1 } }, 1");
    let mut other = Game::after("self.age, self.bag, self.zoom = 1, { figs = { 2 } }, 1");
    let pairs = parts(&mut one).into_iter().zip(parts(&mut other));
    let differing: Vec<_> =
        pairs.filter(|(a, b)| a != b).map(|((name, entity, _), _)| (name, entity)).collect();
    assert_eq!(differing, [("duck.luau bag".into(), one.entity("duck"))]);
}

#[test]
fn shared_tables_rings_objects_and_long_chains_keep_their_shape() {
    let mut game = Game::with_duck(
        "local Egg = {} Egg.__index = Egg function Egg:size() return self.grams end
        function Duck:start()
            self.egg, self.fixed, self.store = setmetatable({ grams = 60 }, Egg), table.freeze({ 1 }), shared
            self.egg.mother, shared.egg, self.boat, self.pick = self, self.egg, self.entity.Boat, math.max
            for _ = 1, 20000 do self.chain = { self.chain } end
        end
        function Duck:update()
            local links, link = 0, self.chain
            while link do links, link = links + 1, link[1] end
            print(shared.egg:size(), shared.egg.mother == self, self.store == shared, table.isfrozen(self.fixed))
            print(self.boat == self.entity.Boat, self.pick(1, 2), links)
        end",
    );
    let snapshot = game.step(1).snapshot();
    assert_eq!(game.printed(), "60 true true true|true 2 20000");
    assert_eq!(game.restore(&snapshot).step(1).printed(), "60 true true true|true 2 20000");
}

#[test]
fn restoring_calls_nothing_and_brings_back_who_had_started_or_stopped() {
    let mut game = Game::with_duck(
        "function Duck:start() print('start') end function Duck:destroy() print('destroy') end
        function Duck:update() print(time.steps()) assert(time.steps() < 1) end",
    );
    let (unstarted, running, stopped) = (game.snapshot(), game.step(1).snapshot(), game.step(1).snapshot());
    assert_eq!(game.printed_anyway(), "start|0|1");
    assert_eq!(game.restore(&running).step(2).printed_anyway(), "1");
    assert_eq!(game.restore(&unstarted).step(1).printed_anyway(), "start|0");
    assert_eq!(game.restore(&stopped).step(1).printed_anyway(), "");
}

#[test]
fn a_snapshot_reports_what_it_has_to_leave_out() {
    let source = duck(
        "function Duck:start() self.list = table.create(5000, 0) self.list[5000] = function() return self end end",
    );
    let mut game = Game::new(DUCK, &[("duck.luau", &source)]);
    game.step(1).snapshot();
    assert_has(game.error(), "duck.luau:1: a table cannot be kept: it holds a closure");
}

#[test]
fn every_truncation_is_refused_and_no_damage_is_a_crash() {
    let (mut game, mut rng) = (hive(), Rng::new(4));
    let snapshot = game.step(8).snapshot();
    for length in 0..snapshot.scripts.len() {
        let error = game.scripts.restore(&game.world, &snapshot.scripts[..length]).unwrap_err();
        assert_has(&error.to_string(), "damaged");
    }
    assert_eq!(game.snapshot().scripts, snapshot.scripts);
    for _ in 0..1000 {
        let mut bytes = snapshot.scripts.clone();
        let at = rng.below(bytes.len());
        bytes[at] = if rng.chance(0.7) { rng.below(13) as u8 } else { rng.next_u32() as u8 };
        game.restore(&snapshot);
        if game.scripts.restore(&game.world, &bytes).is_ok() {
            game.step(1).draw().snapshot();
        }
    }
}
