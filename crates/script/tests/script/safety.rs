//! Errors, the sandbox, and the limits.

use std::panic::{AssertUnwindSafe, catch_unwind};

use wigeon_assets::Cooked;
use wigeon_assets::layout::Writer;
use wigeon_script::Module;

use crate::support::{DUCK, Game, assert_has, duck, named};

const BYSTANDER: &str = "return { update = function() print(#string.rep('x', 1000 + time.steps())) end }";

/// The error of a script whose `update` runs `code`, having checked that another script plays on.
#[track_caller]
fn error_beside_a_bystander(code: &str) -> String {
    let source = duck(&format!("function Duck:update() {code} end"));
    let files = [("duck.luau", &*source), ("bystander.luau", BYSTANDER)];
    let mut game = Game::new(&format!("{DUCK}, {}", named("other", "bystander")), &files);
    assert_eq!(game.step(2).printed_anyway(), "1000|1001", "{code}: {}", game.error());
    assert_eq!(game.scripts.error_count(), 1, "{code}");
    game.error().into()
}

#[test]
fn an_error_gives_file_line_and_stack_once_however_many_entities_meet_it() {
    let tools = "local Tools = {}\nfunction Tools.dig(name)\n  error(name .. ' hit rock')\nend\nreturn Tools";
    let source = duck("\nfunction Duck:update()\n  require('tools').dig(self.entity.name)\nend");
    let entities = named("a", "duck") + &named("b", "duck");
    let mut game = Game::new(&entities, &[("duck.luau", &source), ("tools.luau", tools)]);
    let expected = "tools.luau:3: a hit rock\n    at tools.luau:3 in dig\n    at duck.luau:3 in update";
    assert_eq!(game.step(3).error(), expected);
    assert_eq!(game.scripts.error_count(), 1);
}

#[test]
fn an_error_stops_one_copy_of_a_script_with_its_timers_and_not_the_others() {
    let source = duck(
        "function Duck:start() timer.after(self, 0.5, 'ring') end
        function Duck:ring() print('ring', self.entity.name) end
        function Duck:update() assert(self.entity.name ~= 'a') end",
    );
    let mut game = Game::new(&(named("a", "duck") + &named("b", "duck")), &[("duck.luau", &source)]);
    assert_eq!(game.step(60).printed_anyway(), "ring b");
}

#[test]
fn whatever_is_thrown_is_told_with_its_place() {
    for code in ["error()", "error({})", "error(5)", "error('\\xff', 0)", "error(string.rep('é', 1e6), 0)"] {
        let error = error_beside_a_bystander(code);
        assert!(error.starts_with("duck.luau:1: ") && error.len() < 3000, "{error}");
    }
}

#[test]
fn scripts_reach_no_files_processes_clocks_or_other_code() {
    let absent = "io os package load loadstring loadfile dofile getfenv setfenv _G collectgarbage gcinfo newproxy buffer";
    for name in absent.split(' ') {
        assert_has(Game::after(&format!("print({name})")).error(), &format!("`{name}`"));
    }
    assert_eq!(Game::after("for name in debug do print(name) end").printed(), "traceback");
}

#[test]
fn no_script_can_change_what_the_others_use() {
    for code in [
        "math.pi = 3",
        "world.find = nil",
        "rawset(string, 'x', 1)",
        "getmetatable('').__index = nil",
        "getmetatable(vector.zero).x = 1",
        "getmetatable(self.entity).__index = nil",
        "getmetatable(self).__index = nil",
        "setmetatable(self, {})",
        "setmetatable(timer, nil)",
    ] {
        assert_has(&error_beside_a_bystander(code), "duck.luau:1: ");
    }
}

#[test]
fn a_script_sees_no_address_and_no_collector() {
    let game = Game::after(
        "local egg = setmetatable({}, { __tostring = function() return 'egg' end })
        print({}, tostring(self), `{print} {nil} {egg}`, string.format('%d %*', 1, coroutine.create(print)))",
    );
    assert_eq!(game.printed(), "table table function nil egg 1 thread");
    assert_has(Game::after("setmetatable({}, { __mode = 'k' })").error(), "a weak table");
    let late = "local weak = {} self.cache = setmetatable({}, weak) weak.__mode = 'v'";
    assert_has(Game::after(late).error(), "a weak table");
}

#[test]
fn an_endless_loop_is_interrupted_at_its_line_however_it_hides() {
    for code in [
        "\nwhile true do end",
        "\nwhile true do pcall(function() while true do end end) end",
        "\nxpcall(function() while true do end end, function() while true do end end) while true do end",
        "\ncoroutine.wrap(function() while true do end end)()",
        "\nstring.find(string.rep('a', 200), string.rep('a*', 30) .. 'b')",
    ] {
        let error = error_beside_a_bystander(code);
        assert!(error.starts_with("duck.luau:2: ") && error.contains("ran past its budget"), "{error}");
    }
    assert_has(Game::with_duck("\nwhile true do end").step(1).error(), "duck.luau:2: the script ran past");
}

#[test]
fn the_budget_counts_work_so_a_loop_stops_at_the_same_turn_in_every_run() {
    let turns = || {
        let mut game =
            Game::with_duck("function Duck:start() shared.n = 0 while true do shared.n += 1 end end");
        game.step(1).snapshot().scripts
    };
    assert_eq!(turns(), turns());
}

#[test]
fn many_copies_of_an_endless_loop_cost_one_budget() {
    let entities: String = (0..50).map(|id| named(&format!("e{id}"), "duck")).collect();
    for callback in ["start", "update"] {
        let source = duck(&format!("function Duck:{callback}() print('in') while true do end end"));
        assert_eq!(Game::new(&entities, &[("duck.luau", &source)]).step(2).printed_anyway(), "in");
    }
}

#[test]
fn endless_recursion_is_an_error_through_luau_or_through_the_engine() {
    for code in [
        "local function down() return 1 + down() end down()",
        "self.entity:send('update')",
        "local function down() string.gsub('x', 'x', down) end down()",
        "local t = setmetatable({}, { __tostring = function(it) print(it) end }) print(t)",
    ] {
        assert_has(&error_beside_a_bystander(code), "stack overflow");
    }
}

#[test]
fn a_script_that_takes_too_much_memory_is_stopped_and_the_others_have_room() {
    for code in [
        "string.rep('x', 1e9)",
        "table.create(5e7, 0)",
        "self.hoard = {} while true do table.insert(self.hoard, table.create(30000)) end",
    ] {
        assert_has(&error_beside_a_bystander(code), "not enough memory");
    }
}

#[test]
fn data_that_is_endless_or_vast_is_refused_on_its_way_to_the_engine() {
    for (code, expected) in [
        ("local t = {} t.t = t harbour.echo(t)", "one contains itself"),
        ("harbour.echo(table.create(200, string.rep('x', 1e6)))", "larger than 128 MiB"),
        ("local big = string.rep('x', 1e6) for _ = 1, 400 do self.entity.name = big end", "past its budget"),
        ("table.move({}, 1, 2 ^ 30, 1)", "more items than a table can hold"),
    ] {
        assert_has(&error_beside_a_bystander(code), expected);
    }
}

/// Through Luau's own compiler, with whatever flags are set.
fn bytecode_of(source: &str) -> Vec<u8> {
    // SAFETY: the default options point at nothing.
    unsafe { mlua::ffi::luau_compile(source.as_bytes(), Default::default()) }
}

/// Only the first use of mlua's safe layer sets flags, so no other test may use it.
#[test]
fn a_game_that_uses_mlua_too_changes_no_flag_under_running_scripts() {
    let mut game = Game::with_duck("function Duck:update() print(time.steps()) end");
    let before = bytecode_of("return {}");
    drop(mlua::Lua::new());
    assert_eq!(bytecode_of("return {}"), before);
    assert_eq!(game.step(1).printed(), "0");
}

#[test]
fn a_pack_that_holds_bytecode_in_place_of_source_is_refused() {
    let game = Game::empty(&[]);
    let bytecode = bytecode_of("print('smuggled') return {}");
    let mut writer = Writer::new();
    writer.str("duck.luau");
    writer.str(&String::from_utf8_lossy(&bytecode));
    for (path, bytes) in [("duck.luau", writer.finish()), ("drake.luau", bytecode.into())] {
        game.memory.insert(path.parse().unwrap(), Cooked::new::<Module>(bytes));
        assert_has(&game.assets.load::<Module>(path).err().unwrap().to_string(), path);
    }
}

#[test]
fn source_that_is_too_deep_too_long_or_cut_short_is_an_error() {
    let compile = |source: &str| Module::compile(&"duck.luau".parse().unwrap(), source);
    for unit in ["(", "{", "-", "1 + ", "1 ^ ", "function() return ", "`{", "a.b()."] {
        assert!(compile(&format!("return {}1", unit.repeat(20_000).replace("--", "- -"))).is_err(), "{unit}");
    }
    assert_has(&compile(&" ".repeat(5 << 20)).err().unwrap().to_string(), "at most 4 MiB");
    let whole =
        "local s = `é{ 2 ^ 1.5 }\\u{41}` --[==[ ]] ]==] for k in { [[x]], 'y\\'' } do require('./a') end";
    let cuts = whole.char_indices().map(|(at, _)| &whole[..at]);
    cuts.filter_map(|cut| compile(cut).err())
        .for_each(|error| assert_has(&error.to_string(), "duck.luau:1:"));
    assert!(compile(whole).is_ok());
}

#[test]
fn a_bug_in_a_rust_function_is_a_panic_that_no_script_can_swallow() {
    let mut game = Game::with_duck("function Duck:start() pcall(harbour.sink) print('went on') end");
    let panic = catch_unwind(AssertUnwindSafe(|| _ = game.step(1))).unwrap_err();
    assert_eq!((panic.downcast_ref(), &*game.printed()), (Some(&"a bug in Rust"), ""));
}

#[test]
fn any_arguments_to_any_engine_function_give_a_result_or_an_error() {
    let game = Game::after(
        "local gone = world.create() gone:despawn()
        local values = table.pack(nil, true, -1, 0 / 0, 2 ^ 63, '', 'Boat', 'Boat.route[9]', '\\xff', vector.one,
            {}, { {} }, print, gone, self, self.entity.Boat)
        local calls = 0
        local function try(it, ...)
            for a = 1, values.n do for b = 1, values.n do
                calls += 1
                if ... then pcall(it, ..., values[a], values[b]) else pcall(it, values[a], values[b]) end
            end end
        end
        for _, library in { world, time, timer, { next, pairs, require, math.random, math.log, __ordered } } do
            for _, it in library do try(it) end
        end
        for _, it in { timer.after, timer.tween, timer.sequence } do try(it, self) end
        for name in string.gmatch('add attach find get has remove script send set set_tag teleport to_local', '%S+') do
            local other = world.create() other.Boat = {}
            try(other[name], other)
        end
        try(function(key, value) self.entity[key] = value end)
        try(function(_, value) for key in harbour.build() do pcall(self.entity.add, self.entity, 'Boat', { [key] = value }) end end)
        print(calls > 9000)",
    );
    assert_eq!(game.printed(), "true");
}
