//! Saving a script while the game runs.

use crate::support::{DUCK, Game, assert_has, duck, named};

fn counter(step: &str) -> String {
    duck(&format!(
        "function Duck:start() self.n = 0 print('start') end
        function Duck:update() self.n += {step} print(self.n) end
        function Duck:destroy() print('destroy') end"
    ))
}

#[test]
fn new_code_takes_over_with_the_same_state_and_no_second_start() {
    let mut game = Game::new(DUCK, &[("duck.luau", &counter("1"))]);
    assert_eq!(game.step(2).printed(), "start|1|2");
    assert!(!game.scripts.reload(&game.world));
    assert!(game.edit("duck.luau", &counter("10")));
    assert!(!game.scripts.reload(&game.world));
    assert_eq!(game.step(2).printed(), "12|22");
}

#[test]
fn a_changed_module_or_data_file_reaches_all_that_copied_from_it() {
    let body = "local cost = require('shop').cost function Duck:update() print(cost) end";
    let shop = "return { cost = 2 * require('prices.json').fig }";
    let mut game =
        Game::new(DUCK, &[("duck.luau", &duck(body)), ("shop.luau", shop), ("prices.json", "{ fig: 3 }")]);
    assert!(game.step(1).edit("prices.json", "{ fig: 4 }"));
    assert!(game.step(1).edit("shop.luau", &shop.replace('2', "3")));
    assert_eq!(game.step(1).printed(), "6|8|12");
}

#[test]
fn timers_objects_constants_and_stored_methods_lead_to_the_new_code() {
    let source = |word: &str| {
        duck(&format!(
            "local MOODS = {{ calm = {{ word = '{word}' }} }}
            local Egg = {{}} Egg.__index = Egg
            function Egg:crack() return '{word}' end
            function Duck:think() return '{word}' end
            function Duck:start()
                self.mood, self.egg, self.plan, shared.duck = MOODS.calm, setmetatable({{}}, Egg), Duck.think, self
                timer.after(self, 1, 'tell')
            end
            function Duck:tell()
                print('{word}', self.mood.word, self.egg:crack(), self:plan(), self.mood == MOODS.calm, shared.duck == self)
            end"
        ))
    };
    let mut game = Game::new(DUCK, &[("duck.luau", &source("old"))]);
    game.step(30).edit("duck.luau", &source("new"));
    assert_eq!(game.step(30).printed(), "new new new new true true");
}

#[test]
fn a_new_default_applies_unless_the_scene_or_the_game_has_set_the_field() {
    let source = |fields: &str| {
        format!(
            "local Duck = {{ {fields} }}
            function Duck:start() self.played = 7 end
            function Duck:update() print(self.plain, self.given, self.played, self.added) end
            return Duck"
        )
    };
    let entity = "{ id: 'duck', components: { Script: { source: 'duck.luau', fields: { given: 1 } } } }";
    let mut game = Game::new(entity, &[("duck.luau", &source("plain = 1, given = 1, played = 1"))]);
    game.step(1).edit("duck.luau", &source("plain = 2, given = 2, played = 2, added = 2"));
    assert_eq!(game.step(1).printed(), "1 1 7 nil|2 1 7 2");
}

#[test]
fn mending_an_error_clears_the_screen_and_lets_the_script_go_on() {
    let mut game = Game::new(DUCK, &[("duck.luau", &counter("if self.n < 2 then 1 else nil"))]);
    assert_has(game.step(5).error(), "duck.luau:2: attempt to perform arithmetic");
    game.edit("duck.luau", &counter("1"));
    assert_eq!(game.step(1).printed(), "start|1|2|3");
    assert_eq!(game.scripts.error_count(), 1);
}

#[test]
fn a_script_that_never_started_starts_once_it_is_mended() {
    for broken in ["error('at the top')", "return 5", &duck("function Duck:start() error('in start') end")] {
        let mut game = Game::new(DUCK, &[("duck.luau", broken)]);
        assert_eq!(game.step(2).scripts.error_count(), 1);
        game.edit("duck.luau", &counter("1"));
        assert_eq!(game.step(1).printed(), "start|1", "{broken}");
    }
}

#[test]
fn a_script_or_module_that_was_missing_is_taken_up_when_it_appears() {
    let needs = "local tool = require('tool') return { start = function() print(tool) end }";
    let mut game = Game::new(&(named("a", "needs") + DUCK), &[("needs.luau", needs)]);
    assert_has(game.step(2).error(), "duck.luau");
    assert!(game.edit("tool.luau", "return 'spade'"));
    assert!(game.edit("duck.luau", &counter("1")));
    assert_eq!(game.step(1).printed(), "spade|start|1");
}

#[test]
fn a_save_that_fails_to_load_is_reported_once_and_the_old_code_plays_on() {
    let mut game = Game::new(DUCK, &[("duck.luau", &counter("1"))]);
    assert!(!game.step(1).edit("duck.luau", "\nreturn wrold"));
    assert!(!game.scripts.reload(&game.world));
    assert_has(game.step(1).error(), "duck.luau:2: unknown global `wrold`");
    assert!(game.edit("duck.luau", &counter("10")));
    assert_eq!((&*game.step(1).printed(), game.scripts.error_count()), ("start|1|2|12", 1));
}

#[test]
fn a_save_that_forgets_to_return_its_table_leaves_the_old_code_too() {
    let source = |speed| {
        format!("return {{ speed = {speed}, update = function(self) self.speed += 1 print(self.speed) end }}")
    };
    let mut game = Game::new(DUCK, &[("duck.luau", &source(0))]);
    game.step(1).edit("duck.luau", "local Duck = {}");
    assert_has(game.step(1).error(), "a script must return a table");
    game.edit("duck.luau", &source(50));
    assert_eq!(game.step(1).printed(), "1|2|3");
}
