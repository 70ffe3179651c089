use crate::run::{play, screenshot};
use crate::sandbox::Sandbox;

const SCENE: &str = r##"{ "format": 1, "entities": [
    { "id": "puff", "components": {
        "Script": { "source": "puff.luau" },
        "Particles": { "emitting": false, "despawn": true, "spread": 360, "speed": [10, 90], "size": [1, 1],
            "lifetime": [0.1, 0.2], "color_over_life": [{ "color": "#ff0000" }], "size_over_life": [[0, 1], [1, 2]] } } }
] }"##;

const SCRIPT: &str = r#"
local Puff = {}
function Puff:start() self.entity:burst(40) end
function Puff:destroy() print("gone") end
return Puff
"#;

#[test]
fn a_script_bursts_particles_that_look_the_same_in_a_replay_and_then_despawn() {
    let sandbox = Sandbox::new();
    sandbox.write("wigeon.toml", "name = \"test\"\nstart_scene = \"main.scene.json\"\n");
    sandbox.write("assets/main.scene.json", SCENE).write("assets/puff.luau", SCRIPT);
    play(&sandbox, 0, &["--record", "run.replay"]);
    let first = screenshot(&sandbox);
    assert!(first.rgba.as_chunks::<4>().0.iter().filter(|pixel| pixel[0] > 128).count() > 200);
    play(&sandbox, 0, &["--replay", "run.replay"]);
    assert_eq!(screenshot(&sandbox).rgba, first.rgba);

    let later = sandbox.expect(0, &["run", "--headless", "--frames", "20", "--backend", "null"]);
    assert_eq!(later.stdout.trim(), "gone");
}
