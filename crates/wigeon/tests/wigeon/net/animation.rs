//! Animators on networked entities: followed by those who watch, and predicted by the owner.

use wigeon::anim::Playing;
use wigeon::prelude::*;

use super::party::{Game, Machine, Party, ROUGH, Stats, lag};
use crate::animation::put_assets;

/// Jump waves, and half way through the wave the fox hops a metre. Steering walks, by root motion.
const FOX: &str = r#"
    function It:update()
        if input.pressed("jump") then animation.trigger(self.entity, "wave") end
        animation.set(self.entity, "moving", input.axis("move").x > 0)
        if net.is_catching_up() then shared.again = (shared.again or 0) + 1 end
    end
    function It:on_animation_event(event)
        if event.clip == "Wave" then
            print(event.name)
            self.entity.Transform.position += vector.create(1, 0, 0)
        end
    end
    function It:late_update() self.entity.Stats.unmarked = shared.again or 0 end"#;

fn game(owner: u32, animator: &str, script: &str) -> Game {
    let fox = format!(
        r#"{{ "id": "fox", "components": {{ "Model": {{ "source": "fox.glb" }}, "Animator": {{ {animator} }},
           "Stats": {{}}, "Networked": {{ "owner": {owner} }}, "Script": {{ "source": "it.luau" }} }} }}"#
    );
    let files = [("main.scene.json", fox.as_str()), ("it.luau", script)];
    Game { assets: |content| put_assets(content, ""), ..Game::new(&files) }
}

fn with_machine(owner: u32) -> Game {
    game(owner, r#""machine": "fox.states.json", "root_motion": "move", "root_bone": "Hips""#, FOX)
}

fn playing(machine: &Machine, layer: &str) -> Playing {
    machine.get::<Animator>("fox").playing(layer).unwrap_or_default()
}

fn tap(machine: &mut Machine) {
    machine.hold("jump", 1.0);
    machine.hold("jump", 0.0);
}

#[test]
fn those_who_watch_go_through_the_servers_states_and_hear_each_event_once() {
    let mut party = Party::new(with_machine(1), ROUGH, 1);
    tap(&mut party.host);
    party.run(50);
    assert_eq!(playing(&party.clients[0], "").name, "Wave");
    tap(&mut party.host);
    party.run(120);
    assert_eq!(playing(&party.clients[0], "").name, "Idle");
    assert_eq!(party.clients[0].printed(), ["half", "half"]);
    party.host.hold("move.right", 1.0);
    party.run(40);
    assert_eq!(playing(&party.clients[0], "").name, "Walk");
    party.host.hold("move.right", 0.0);
    assert_eq!(party.clients[0].game.error_count(), 0);
}

#[test]
fn root_motion_does_not_carry_a_watchers_copy_past_the_servers() {
    let mut party = Party::new(with_machine(1), lag(0.1), 1);
    party.host.hold("move.right", 1.0);
    party.run(60);
    party.host.edit("fox", |fox: &mut Animator| fox.root_motion = wigeon::anim::RootMotion::Off);
    party.run(40);
    for _ in 0..40 {
        party.run(1);
        assert!(party.clients[0].position("fox").distance(party.host.position("fox")) < 0.01);
    }
}

#[test]
fn whoever_joins_late_finds_layers_and_blends_playing_and_an_ended_clip_at_its_end() {
    let script = r#"function It:update()
        if time.steps() == 5 then
            animation.play(self.entity, "Wave", { looping = false })
            animation.blend(self.entity, { Walk = 0, Wave = 1 }, 0.75, { layer = "arms", speed = 2 })
        end
    end
    function It:on_animation_event(event) print(event.clip) end"#;
    let mut party = Party::new(game(0, "", script), lag(0.1), 0);
    party.run(90);
    party.join();
    let client = &party.clients[0];
    assert_eq!(playing(client, ""), Playing { name: "Wave".into(), progress: 1.0, finished: true });
    // Those of the blend, in which `Wave` shows most, twice a second.
    client.printed();
    party.run(120);
    assert_eq!(party.clients[0].printed(), ["Wave"; 4]);
}

#[test]
fn the_owner_predicts_states_events_and_root_motion_without_a_correction() {
    let mut party = Party::new(with_machine(2), lag(0.15), 1);
    party.run(120);
    let repeats = |party: &Party| party.clients[0].get::<Stats>("fox").unmarked;
    let before = repeats(&party);
    tap(&mut party.clients[0]);
    party.run(1);
    assert_eq!([&party.clients[0], &party.host].map(|it| playing(it, "").name), ["Wave", "Idle"]);
    party.run(80);
    party.clients[0].hold("move.right", 1.0);
    party.run(90);
    let (ahead, truth) = (party.clients[0].position("fox"), party.host.position("fox"));
    assert!(truth.x == 1.0 && truth.z > 1.0 && ahead.z > truth.z, "{ahead} and {truth}");
    assert_eq!(repeats(&party), before);
}

#[test]
fn a_correction_takes_the_animator_back_and_repeats_its_events_in_silence() {
    let mut party = Party::new(with_machine(2), lag(0.3), 1);
    party.run(120);
    tap(&mut party.clients[0]);
    // The owner hears of this just after the event, and goes back to before it.
    party.run(24);
    party.host.edit("fox", |fox: &mut Transform| fox.position.y = 2.0);
    party.until("the owner hops", |party| party.clients[0].position("fox").x == 1.0);
    assert_eq!(party.clients[0].position("fox").y, 0.0);
    for _ in 0..60 {
        party.run(1);
        assert_eq!(party.clients[0].position("fox").x, 1.0);
    }
    assert!(party.clients[0].position("fox").y > 1.9);
    assert_eq!(party.clients[0].printed(), ["half"]);

    party.host.edit("fox", |fox: &mut Animator| fox.trigger("wave"));
    party.until("the owner plays what the server began", |party| {
        playing(&party.clients[0], "").name == "Wave"
    });
    party.assert_converges();
}
