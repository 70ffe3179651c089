//! Test scripts, which run beside the game and wait for it.

use wigeon_core::{Error, Result};
use wigeon_script::{Coroutine, Resumed};

use crate::support::{Game, assert_has};

const COUNTS: &str = "Duck.n = 0 function Duck:update() self.n += 1 end";
const FINISHED: Resumed = Resumed::Finished { cases: Vec::new() };

fn resume(game: &mut Game, test: &Coroutine, outcome: Result) -> Result<Resumed> {
    game.in_step(|scripts, host| scripts.resume(test, host, outcome))
}

/// Takes a step each time that the test waits.
fn run(game: &mut Game, source: &str, case: Option<&str>) -> Result<Resumed> {
    let test = game.scripts.coroutine("tests/pond.luau", source, case)?;
    loop {
        match resume(game, &test, Ok(()))? {
            Resumed::Suspended => _ = game.step(1),
            finished => return Ok(finished),
        }
    }
}

#[test]
fn a_test_keeps_its_locals_while_it_waits_and_sees_the_game_move() {
    let mut game = Game::with_duck(COUNTS);
    game.write("names.json", "{ a: 1, b: 1 }");
    let source = "local waits = 0
        local function wait() waits += 1 harbour.wait() end
        for name in require('names.json') do pcall(wait) print(name, waits, world.find('duck'):script().n) end";
    assert_eq!(run(&mut game, source, None).unwrap(), FINISHED);
    assert_eq!(game.printed(), "a 1 1|b 2 2");
}

#[test]
fn a_file_of_functions_lists_them_and_runs_the_one_that_is_asked_for() {
    let source = "return { swims = function() harbour.wait() print('swam') end, dives = error, depth = 3 }";
    let mut game = Game::with_duck(COUNTS);
    let cases = vec!["dives".into(), "swims".into()];
    assert_eq!(run(&mut game, source, None).unwrap(), Resumed::Finished { cases });
    assert_eq!(run(&mut game, source, Some("swims")).unwrap(), FINISHED);
    assert_eq!(game.printed(), "swam");
    assert_has(&run(&mut game, source, Some("depth")).unwrap_err().to_string(), "no function called depth");
}

#[test]
fn a_failure_has_its_file_and_line_and_is_not_one_of_the_game() {
    for (source, expected) in [
        ("harbour.wait()\nassert(false, 'too dry')", "tests/pond.luau:2: too dry"),
        ("\nworld.find('duck').Boat.sped = 1", "tests/pond.luau:2: Boat: unknown field `sped`"),
        ("\nlocal = 1", "tests/pond.luau:2:7: syntax error"),
        ("\nwhile true do end", "tests/pond.luau:2: the script ran past its budget"),
        ("table.sort({ 1, 2 }, function() harbour.wait() end)", "only a test can wait"),
        ("coroutine.wrap(harbour.wait)()", "only a test can wait"),
    ] {
        let mut game = Game::with_duck(COUNTS);
        assert_has(&run(&mut game, source, None).unwrap_err().to_string(), expected);
        assert_eq!(game.step(1).scripts.error_count(), 0);
    }
}

#[test]
fn what_went_wrong_in_a_wait_is_thrown_where_the_test_waits() {
    let mut game = Game::with_duck(COUNTS);
    let source = "print(pcall(harbour.wait))\nharbour.wait()";
    let test = game.scripts.coroutine("tests/pond.luau", source, None).unwrap();
    assert_eq!(resume(&mut game, &test, Ok(())).unwrap(), Resumed::Suspended);
    assert_eq!(resume(&mut game, &test, Err(Error::new("blurred"))).unwrap(), Resumed::Suspended);
    assert_eq!(game.printed(), "false blurred");
    let error = resume(&mut game, &test, Err(Error::new("too dark"))).unwrap_err();
    assert_has(&error.to_string(), "tests/pond.luau:2: too dark");
    assert!(resume(&mut game, &test, Ok(())).is_err());
}

#[test]
fn a_script_of_the_game_cannot_wait_even_when_a_test_calls_it() {
    assert_has(Game::after("harbour.wait()").error(), "duck.luau:1: only a test can wait");
    let mut game = Game::with_duck("function Duck:nap() harbour.wait() end");
    assert_eq!(run(&mut game, "world.find('duck'):send('nap')", None).unwrap(), FINISHED);
    assert_has(game.error(), "duck.luau:1: only a test can wait");
}

#[test]
fn a_script_may_use_a_coroutine_within_one_call() {
    let game = Game::after(
        "local names = coroutine.wrap(function() coroutine.yield(self.entity.name) coroutine.yield('more') end)
        for name in names do print(name) end",
    );
    assert_eq!(game.printed(), "duck|more");
}
