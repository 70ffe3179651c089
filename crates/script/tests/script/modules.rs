//! Compiling, `require`, and state that tries to hide in a module.

use wigeon_script::Module;

use crate::support::{DUCK, Game, assert_has, duck};

fn compile_error(source: &str) -> String {
    Module::compile(&"duck.luau".parse().unwrap(), source).err().expect(source).to_string()
}

#[test]
fn a_syntax_error_has_its_line_and_column() {
    let slips = [
        ("local a = 1\nlocal b = = 2", "duck.luau:2:11: syntax error: Expected identifier"),
        ("print(1)\r\nif a == 1 and f(b) print(2) end", "duck.luau:2:20: syntax error: Expected 'then'"),
        ("-- old\rlocal é = 1", "duck.luau:2:7: syntax error"),
        ("local s = 'é' .. 'open", "duck.luau:1:18: syntax error: Malformed string"),
        ("for k, v in t\nprint(k) end", "duck.luau:2:1: syntax error: Expected 'do'"),
        ("if a != b then end", "duck.luau:1:6: syntax error"),
        ("local function f()\n", "duck.luau:2:1: syntax error: Expected 'end'"),
        ("return 1\0", "duck.luau:1:9: the file has a zero byte"),
    ];
    slips.into_iter().for_each(|(source, expected)| assert_has(&compile_error(source), expected));
}

#[test]
fn state_in_a_global_or_a_top_level_local_is_refused_with_where_to_put_it() {
    let error = compile_error("local count = 0\nreturn { update = function()\n  count += 1\nend }");
    assert_has(&error, "duck.luau:3:3: `count` is a top-level local that changes");
    assert_has(&error, "keep it in `self.count`, or in `shared.count`");
    assert_has(
        &compile_error("local n = 0 return function() return function() n = 1 end end"),
        "`n` is a top-level",
    );
    assert_has(&compile_error("score = 1"), "duck.luau:1:1: `score` is a global");
}

#[test]
fn locals_that_only_look_like_state_are_fine() {
    let mut game = Game::with_duck(
        "local total, later = 0, nil
        for n = 1, 3 do total += n end
        function later() return total end
        function Duck:start()
            local count = 0
            local function add() count += later() end
            add() add() print(count)
        end",
    );
    assert_eq!(game.step(1).printed(), "12");
}

#[test]
fn state_hidden_in_a_table_or_a_closure_is_an_error_that_says_where_to_put_it() {
    let hidden = [
        ("local seen = {} function Duck:start() seen.x = 1 end", "keep state in `self` or `shared`"),
        ("function Duck:start() Duck.count = 1 end", "a module's tables are frozen"),
        (
            "local function counter() local n = 0\nreturn function() n += 1 end end Duck.next = counter()",
            "duck.luau:2:19: `n` is a captured local",
        ),
        ("Duck.next = coroutine.wrap(print)", "keeps a coroutine"),
        ("local word = string.gmatch('a b', '%a') function Duck:update() word() end", "`string.gmatch`"),
        (
            "function Duck:update()\nself.later = function() return self end end",
            "duck.luau:2: `later` cannot be kept: it holds a closure",
        ),
        ("function Duck:update() shared.jobs = { coroutine.create(print) } end", "use `timer.sequence`"),
        ("function Duck:update() self.set = { [{}] = true } end", "used as a key"),
        ("shared.score = 0", "a script's top level cannot use `shared`"),
        ("local luck = math.random()", "a script's top level cannot use the game"),
        ("world.find('duck')", "do this in `start`"),
    ];
    for (code, expected) in hidden {
        let mut game = Game::with_duck(code);
        assert_has(game.step(3).error(), expected);
        assert_eq!(game.scripts.error_count(), 1, "{code}");
    }
}

#[test]
fn modules_and_data_are_loaded_once_by_absolute_or_relative_path() {
    let files = [
        (
            "duck.luau",
            &*duck(
                "local tools = require('lib/tools') function Duck:start() print(tools.price('fig'), require('./lib/tools.luau') == tools) end",
            ),
        ),
        (
            "lib/tools.luau",
            "print('loading') local prices = require('../prices.json') return { price = function(it) return prices[it] end }",
        ),
        ("prices.json", "{ fig: 3 }"),
    ];
    assert_eq!(Game::new(DUCK, &files).step(1).printed(), "loading|3 true");
}

#[test]
fn a_script_inherits_fields_and_methods() {
    let base = "local Base = { legs = 2, bag = {} } Base.__index = Base
        function Base:start() table.insert(self.bag, 1) print(self:sound(), self.legs, #self.bag) end
        return Base";
    let child =
        "local Duck = setmetatable({}, require('base')) function Duck:sound() return 'quack' end return Duck";
    assert_eq!(Game::new(DUCK, &[("duck.luau", child), ("base.luau", base)]).step(1).printed(), "quack 2 1");
}

#[test]
fn a_module_that_is_missing_circular_or_no_table_is_named() {
    for (source, expected) in [
        ("require('lost')", "lost.luau"),
        ("require('other')", "modules require each other: duck.luau -> other.luau -> duck.luau"),
        ("require('../../etc/passwd')", "duck.luau:1"),
        ("local Duck = {}", "a script must return a table, not nil"),
    ] {
        let mut game = Game::new(DUCK, &[("duck.luau", source), ("other.luau", "return require('duck')")]);
        assert_has(game.step(2).error(), expected);
        assert_eq!(game.scripts.error_count(), 1);
    }
}

#[test]
fn loops_go_in_the_order_of_their_keys() {
    let game = Game::after(
        "local t, seen = { 'x', 'y', zed = 1, [10] = 1, alpha = 1, [self.entity] = 1, [-1] = 1 }, {}
        for key in t do table.insert(seen, tostring(key)) end
        for key in pairs(t) do t[key] = nil t.zed = nil table.insert(seen, typeof(key)) end
        print(table.concat(seen, ' '), next(t), next({ b = 1, a = 2 }))
        for word in string.gmatch('for in do', '%a+') do for _ in setmetatable({}, { __iter = function() return next, { 1 } end }) do print(word) end end",
    );
    assert_eq!(
        game.printed(),
        "-1 1 2 10 alpha zed duck (0v1) number number number number string Entity nil a 2|for|in|do"
    );
}

#[test]
fn maths_is_that_of_libm_and_randomness_follows_the_seed() {
    let game = Game::after(
        "local x = 0.7 print(math.sin(x), x ^ 1.3, 2 ^ 3 ^ 2, -x ^ -x, math.log(8, 2), `{x ^ 3}`)",
    );
    let numbers: Vec<f64> = game.printed().split(' ').map(|number| number.parse().unwrap()).collect();
    assert_eq!(
        numbers,
        [libm::sin(0.7), libm::pow(0.7, 1.3), 512.0, -libm::pow(0.7, -0.7), 3.0, libm::pow(0.7, 3.0)]
    );

    let rolls = |seed| {
        let mut game = Game::with_duck(
            "function Duck:update() print(math.random(3), math.random(-1, 1), math.random() < 1) end",
        );
        game.rng = wigeon_core::math::Rng::new(seed);
        game.step(100).printed()
    };
    assert_eq!(rolls(5), rolls(5));
    assert_ne!(rolls(5), rolls(6));
    assert_eq!(rolls(5).split('|').collect::<std::collections::BTreeSet<_>>().len(), 9);
}
