use std::fs;

use wigeon_testing::assert_says;

use crate::sandbox::Sandbox;

/// The project that `wigeon new` makes, in the sandbox's own folder, with a small window.
fn template() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.expect(0, &["new", "."]);
    sandbox.write("wigeon.toml", sandbox.read("wigeon.toml") + "\n[window]\nsize = [160, 90]\n");
    sandbox
}

fn without_tests() -> Sandbox {
    let sandbox = template();
    fs::remove_dir_all(sandbox.path("tests")).unwrap();
    sandbox
}

#[test]
fn the_template_passes_its_tests_and_checks_and_fails_them_when_broken() {
    let sandbox = template();
    let ran = sandbox.expect(0, &["test"]);
    assert_says(&ran.stdout, &["test round::swimming_to_bread_scores ... ok", "ok. 2 passed; 0 failed"]);
    assert!(!(sandbox.expect(0, &["check"]).stderr + &ran.stderr).contains("warning:"));
    let played = sandbox.expect(0, &["run", "--headless", "--frames", "2"]).stderr;
    assert!(!played.contains("error") && !played.contains("warning"), "{played}");

    sandbox.write("assets/crumb.luau", sandbox.read("assets/crumb.luau").replace("reach = 0.9", "reach = 0"));
    assert_says(&sandbox.expect(1, &["test"]).stdout, &["only 0 were eaten", "FAILED. 1 passed; 1 failed"]);
    assert_says(
        &sandbox.expect(0, &["test", "--filter", "best"]).stdout,
        &["1 passed; 0 failed; 1 filtered out"],
    );
}

#[test]
fn a_failure_has_its_line_its_output_and_a_place_in_the_junit_file() {
    let sandbox = without_tests();
    sandbox.write("tests/fine.luau", "print('unheard')\ntest.near(vector.one, vector.one * 1.0001)");
    sandbox
        .write("tests/sums.luau", "print('<a & b>')\ntest.equal({ 1 + 1 }, { 3 })")
        .write("tests/typo.luau", "if");
    let ran = sandbox.expect(1, &["test", "--junit", "out.xml"]);
    assert_says(
        &ran.stdout,
        &["<a & b>", "tests/sums.luau:2", "expected [3], but found [2]", "tests/typo.luau:1"],
    );
    assert!(!ran.stdout.contains("unheard"));
    assert_says(
        sandbox.read("out.xml"),
        &[r#"tests="3" failures="2""#, r#"name="sums""#, "&lt;a &amp; b&gt;"],
    );
}

#[test]
fn an_error_in_the_game_fails_the_test_even_if_the_test_catches_it() {
    let sandbox = without_tests();
    sandbox
        .write("assets/duck.luau", "local D = { speed = 1 }\nfunction D:draw() error('sunk') end\nreturn D");
    sandbox.write("tests/idle.luau", "pcall(test.step)");
    assert_says(&sandbox.expect(1, &["test"]).stdout, &["duck.luau:2", "sunk"]);
}

#[test]
fn a_screenshot_is_made_by_update_and_a_change_leaves_a_picture_of_the_difference() {
    let sandbox = without_tests();
    sandbox.write("tests/look.luau", "test.wait(0.5)\ntest.screenshot('pond')");
    assert_says(&sandbox.expect(1, &["test"]).stdout, &["pond.png", "--update"]);
    sandbox.expect(0, &["test", "--update", "--backend", "vulkan"]);
    sandbox.expect(0, &["test", "--backend", "gl"]);

    sandbox.write("assets/duck.svg", sandbox.read("assets/duck.svg").replace("#d7dde2", "#ff0000"));
    assert_says(&sandbox.expect(1, &["test"]).stdout, &["differs in", "pond.diff.png"]);
    assert!(sandbox.path("build/screenshots/pond.diff.png").exists());
    sandbox.write("tests/look.luau", "test.wait(0.5)\ntest.screenshot('pond', { pixels = 0.05 })");
    sandbox.expect(0, &["test"]);
}

#[test]
fn a_recording_is_a_test_that_names_the_tick_entity_and_field_that_changed() {
    let sandbox = without_tests();
    sandbox.expect(
        0,
        &["run", "--headless", "--frames", "90", "--backend", "null", "--record", "tests/idle.rec"],
    );
    assert_says(&sandbox.expect(0, &["test"]).stdout, &["test idle.rec ... ok"]);

    let drift = "if time.steps() == 37 then self.entity.Sprite.layer = 9 end\n\tself.velocity +=";
    sandbox.write("assets/duck.luau", sandbox.read("assets/duck.luau").replace("self.velocity +=", drift));
    let expected = ["at tick 37, in `Sprite.layer` of `Duck` (now 9);", "content has changed"];
    assert_says(&sandbox.expect(1, &["test"]).stdout, &expected);
    assert_says(&sandbox.expect(1, &["run", "--headless", "--replay", "tests/idle.rec"]).stderr, &expected);
    sandbox.expect(0, &["test", "--update"]);
    sandbox.expect(0, &["test"]);
}

#[test]
fn a_test_that_would_never_run_does_not_pass() {
    let sandbox = without_tests();
    sandbox.write("tests/forgot.luau", "local T = {}\nfunction T.a() assert(false) end");
    sandbox.write("tests/single.luau", "return function() assert(false) end");
    sandbox.write("tests/nested.luau", "return { a = function() end, more = { b = error } }");
    sandbox.write("tests/deep/down.luau", "test.equal(1, 2)").write("tests/plain.lua", "");
    let ran = sandbox.expect(1, &["test"]);
    assert_says(
        &ran.stdout,
        &["tests nothing", "nothing would run more", "deep/down ... FAILED", "0 passed; 4 failed"],
    );
    assert_says(&ran.stderr, &["plain.lua is not run"]);
}

#[test]
fn a_script_that_is_filtered_out_does_not_run() {
    let sandbox = without_tests();
    sandbox.write("tests/long.luau", "local function two() return 2 end\ntest.step()\ntest.equal(two(), 3)");
    sandbox.write("tests/other.luau", "test.step() return { wanted = function() test.step() end }");
    let ran = sandbox.expect(0, &["test", "--filter", "wanted"]);
    assert_says(&ran.stdout, &["other::wanted ... ok", "1 passed; 0 failed; 1 filtered out"]);
}

#[test]
fn a_restart_keeps_only_the_files_of_the_player() {
    let sandbox = without_tests();
    let script = "test.step(3)
        storage.set('best', 7) input.rebind('move.left', { 'j' }) game.save('one')
        shared.mood = 'calm' sound.set_bus_volume('music', 0.5) world.find('Duck'):despawn()
        game.quit()
        test.restart()
        test.equal({ storage.get('best'), game.saves(), input.keys('move.left') }, { 7, { 'one' }, { 'j' } })
        test.equal({ time.steps(), sound.bus_volume('music'), window.size().x }, { 1, 1, 160 })
        assert(shared.mood == nil and world.find('Duck'))";
    sandbox.write("tests/again.luau", script).expect(0, &["test"]);
}

#[test]
fn a_project_without_tests_does_not_pass() {
    assert_says(&without_tests().expect(1, &["test"]).stderr, &["there are no tests"]);
}

/// Each is a script that passes only if the library does what it says.
#[test]
fn scripts_reach_input_sound_cameras_scenes_and_saved_games() {
    let sandbox = without_tests();
    let empty = |id| format!(r#"{{ "format": 1, "entities": [{{ "id": "{id}" }}] }}"#);
    sandbox.write("assets/next.scene.json", empty("next")).write("assets/wait.scene.json", empty("wait"));
    sandbox.write("tests/libraries.luau", include_str!("libraries.luau"));
    assert_says(&sandbox.expect(0, &["test"]).stdout, &["8 passed"]);
}

#[test]
fn tests_share_the_modules_in_lib_which_are_not_run_themselves() {
    let sandbox = without_tests();
    sandbox.write("tests/lib/pace.luau", "return { STEPS = 3 }");
    sandbox
        .write("tests/lib/bot.luau", "return { idle = function() test.step(require('./pace').STEPS) end }");
    sandbox.write("tests/idle.luau", "require('./lib/bot').idle()\ntest.equal(time.steps(), 3)");
    assert_says(&sandbox.expect(0, &["test"]).stdout, &["ok. 1 passed"]);
    sandbox.write("tests/lib/pace.luau", "\nreturn {");
    assert_says(&sandbox.expect(1, &["test"]).stderr, &["tests/lib/pace.luau:2"]);
}

#[test]
fn a_test_resizes_the_window_and_its_screenshots() {
    let sandbox = without_tests();
    let look = "test.resize(48, 32)\ntest.step()\ntest.near(window.size(), vector.create(48, 32, 0))";
    sandbox.write("tests/look.luau", format!("{look}\ntest.screenshot('pond')"));
    sandbox.expect(0, &["test", "--update"]);
    sandbox.write("tests/look.luau", "test.step()\ntest.screenshot('pond')");
    sandbox.write("tests/vast.luau", "test.resize(0, 99999)");
    assert_says(
        &sandbox.expect(1, &["test"]).stdout,
        &["is 48x32, but the game's is 160x90", "from 1 to 8192"],
    );
}
