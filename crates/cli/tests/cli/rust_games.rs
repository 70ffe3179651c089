//! `wigeon` in a Rust game's project. Real cargo builds a game whose `wigeon-cli` is a few lines, since
//! the engine takes minutes; the template's own code is played in `templates`.

use std::process::Output;

use crate::sandbox::Sandbox;

const TOOLS: &str = r#"pub fn main() -> std::process::ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    println!("{arguments:?}, sees the game: {}", std::path::Path::new("my game").is_dir());
    7.into()
}"#;

const ENGINE: &str = r#"pub const FEATURES: &[&str] = &[
    #[cfg(feature = "3d")] "3d",
    #[cfg(feature = "audio")] "audio",
    #[cfg(feature = "net")] "net",
    #[cfg(feature = "physics")] "physics",
    #[cfg(feature = "scripts")] "scripts",
];"#;

/// The template, with its manifest as it is but for where the engine lies.
fn game() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.expect(0, &["new", "my game", "--template", "rust"]);
    let crates = env!("CARGO_MANIFEST_DIR").strip_suffix("cli").unwrap().trim_end_matches(['/', '\\']);
    let manifest = sandbox.read("my game/Cargo.toml").replace(&crates.replace('\\', "\\\\"), "..");
    for (folder, name, code) in [("wigeon", "wigeon", ENGINE), ("cli", "wigeon-cli", TOOLS)] {
        let features = "[features]\n3d = []\naudio = []\nnet = []\nphysics = []\nscripts = []\n";
        sandbox.write(
            &format!("{folder}/Cargo.toml"),
            format!("[package]\nname = \"{name}\"\nedition = \"2024\"\n{features}"),
        );
        sandbox.write(&format!("{folder}/src/lib.rs"), code);
    }
    sandbox.write("my game/Cargo.toml", manifest).write("my game/src/lib.rs", "");
    sandbox.write("my game/src/bin/dev.rs", "fn main() -> std::process::ExitCode { wigeon_cli::main() }");
    sandbox
}

fn run(sandbox: &Sandbox, arguments: &[&str]) -> (Option<i32>, String, String) {
    let mut command = sandbox.command(arguments);
    command.env("CARGO_TARGET_DIR", sandbox.path("target")).env("CARGO_NET_OFFLINE", "true");
    let Output { status, stdout, stderr } = command.output().unwrap();
    (status.code(), String::from_utf8(stdout).unwrap(), String::from_utf8(stderr).unwrap())
}

#[test]
fn commands_that_need_the_games_code_build_it_and_hand_over() {
    let sandbox = game();
    for arguments in [&["run", "my game", "--seed", "3"][..], &["edit", "my game"], &["test", "my game"]] {
        let (status, stdout, stderr) = run(&sandbox, arguments);
        assert_eq!((status, stdout), (Some(7), format!("{arguments:?}, sees the game: true\n")), "{stderr}");
    }

    sandbox.write("my game/src/lib.rs", "pub fn swim() -> u32 { \"far\" }");
    let (status, stdout, stderr) = run(&sandbox, &["run", "my game"]);
    assert_eq!((status, &*stdout), (Some(1), ""), "an older build must not be run");
    assert!(stderr.contains("mismatched types") && stderr.contains("does not build"), "{stderr}");
}

#[test]
fn with_no_cargo_it_says_so_and_no_build_goes_on_without_the_games_code() {
    let sandbox = game();
    let without_cargo = |arguments: &[&str]| {
        let output = sandbox.command(arguments).env("CARGO", sandbox.path("no cargo")).output().unwrap();
        (output.status.code(), String::from_utf8(output.stderr).unwrap())
    };
    let (status, stderr) = without_cargo(&["check", "my game"]);
    assert!(status == Some(1) && stderr.contains("install Rust"), "{stderr}");
    let (_, stderr) = without_cargo(&["check", "my game", "--no-build"]);
    assert!(stderr.contains("Swimmer") && !stderr.contains("cargo"), "{stderr}");
}

#[test]
fn ship_builds_the_player_without_the_tools_and_gathers_its_licences() {
    let sandbox = game();
    sandbox.write("my game/src/bin/player.rs", r#"fn main() { print!("duck.svg") }"#);
    sandbox.write("my game/assets/main.scene.json", r#"{ "format": 1, "entities": [] }"#);
    sandbox.write("wigeon/LICENSE", "The engine's terms").write("cli/LICENSE", "The tools' terms");
    let (status, stdout, stderr) = run(&sandbox, &["ship", "my game", "--no-build", "--out", "out"]);
    assert_eq!(status, Some(0), "{stderr}");
    assert!(!stdout.contains("Nothing seems to use"), "the code names the duck:\n{stdout}");

    let program = sandbox.path(&format!("out/my game{}", std::env::consts::EXE_SUFFIX));
    assert_eq!(std::process::Command::new(program).output().unwrap().stdout, b"duck.svg");
    let licences = sandbox.read("out/LICENSES.txt");
    assert!(licences.contains("The engine's terms") && !licences.contains("The tools' terms"), "{licences}");
}

#[test]
fn ship_builds_the_parts_of_the_engine_that_scenes_scripts_sounds_and_code_call_for() {
    let sandbox = game();
    sandbox.write("my game/src/bin/player.rs", r#"fn main() { print!("{}", wigeon::FEATURES.join(" ")) }"#);
    let built = |flags: &[&str], name: &str| {
        let out = format!("out/{name}");
        let (status, _, stderr) =
            run(&sandbox, &[&["ship", "my game", "--no-build", "--out", &out], flags].concat());
        assert_eq!(status, Some(0), "{stderr}");
        let program = sandbox.path(&format!("{out}/{name}{}", std::env::consts::EXE_SUFFIX));
        String::from_utf8(std::process::Command::new(program).output().unwrap().stdout).unwrap()
    };
    let scene = |components: &str| {
        let text =
            format!(r#"{{ "format": 1, "entities": [{{ "id": "a", "components": {{ {components} }} }}] }}"#);
        sandbox.write("my game/assets/main.scene.json", text);
    };
    scene(r#""Sprite": {}, "Light2d": {}"#);
    assert_eq!(built(&[], "my game"), "");
    assert_eq!(built(&["--server"], "my game-server"), "net");
    scene(r#""Collider2d": {}"#);
    assert_eq!(built(&[], "my game"), "physics");

    scene("");
    sandbox.write("my game/assets/gulp.wav", include_bytes!("../../templates/2d/assets/gulp.wav"));
    sandbox.write("my game/src/deep/er.rs", "use wigeon::prelude::Networked;");
    sandbox.write("my game/assets/a.luau", "return { start = function(self) self.entity.Model = {} end }");
    assert_eq!(built(&[], "my game"), "3d audio net scripts");
}
