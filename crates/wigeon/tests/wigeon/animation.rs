//! Animation in a whole game: scripts, physics, sprites, cameras, snapshots and saved games.

use std::cell::RefCell;
use std::rc::Rc;

use wigeon::assets::Memory;
use wigeon::data::parse_json;
use wigeon::input::InputEvent;
use wigeon::prelude::*;
use wigeon::script::Module;
use wigeon::{Backend, Simulation};
use wigeon_anim::{MachineFile, Poser, SheetFrame, SheetTag, SpriteSheet};
use wigeon_model::{ClipBuilder, Keys, LocalPose, ModelAsset, NO_PARENT, Node, Skeleton};

use crate::support::{app_with, cook_scenes};

const MACHINE: &str = r#"{ "parameters": { "moving": false }, "triggers": ["wave"], "start": "Idle",
    "states": { "Idle": {}, "Walk": { "clip": "Walk" }, "Wave": { "clip": "Wave", "looping": false } },
    "transitions": [{ "to": "Wave", "when": "wave" }, { "from": "Wave", "to": "Idle" },
        { "from": "Idle", "to": "Walk", "when": "moving", "fade": 0.5 }] }"#;

/// `Walk` carries the hips 2 m along Z in a second, and `Wave` the hand 1 m up, with an event half way.
pub(crate) fn put_assets(content: &Memory, script: &str) {
    let path = |path: &str| path.parse().unwrap();
    let nodes = [("Hips", NO_PARENT), ("Hand", 0)];
    let nodes = nodes.map(|(name, parent)| Node { name: name.into(), parent, rest: LocalPose::IDENTITY });
    let mut model = ModelAsset::new(Skeleton::new(nodes.into(), Vec::new(), Vec::new()).unwrap(), Vec::new());
    for (name, bone, to) in [("Walk", "Hips", Vec3::Z * 2.0), ("Wave", "Hand", Vec3::Y)] {
        let mut clip = ClipBuilder::new();
        clip.translation(bone, Keys::Linear(&[0.0, 1.0], &[Vec3::ZERO, to]))
            .and(clip.event(0.5, "half"))
            .unwrap();
        content.insert(path(&format!("fox.glb#{name}")), clip.finish().encode());
        model.clips.push((name.into(), Handle::detached(path(&format!("fox.glb#{name}")))));
    }
    content.insert(path("fox.glb"), model.encode());
    content.insert(
        path("fox.states.json"),
        parse_json(MACHINE.as_bytes()).unwrap().read::<MachineFile>().unwrap().encode(),
    );

    let region = |x: f32| Rect::new(vec2(x, 0.0), vec2(x + 1.0, 1.0));
    let frames =
        [0.0, 1.0, 2.0].map(|x| SheetFrame { region: region(x), seconds: 0.1, events: Vec::new() }).into();
    let tags =
        vec![SheetTag { name: "hop".into(), frames: vec![2, 1], looping: true, ..SheetTag::default() }];
    let texture = Handle::detached(path("duck.ase#frames"));
    content
        .insert(path("duck.ase#sheet"), SpriteSheet { texture, frames, tags, slices: Vec::new() }.encode());
    for name in ["duck.ase", "duck.ase#frames"] {
        content.insert(path(name), Texture::from_rgba8(3, 1, vec![255; 12]).unwrap().encode());
    }
    let source = format!("local It = {{}}\n{script}\nreturn It");
    content.insert(path("it.luau"), Module::compile(&path("it.luau"), &source).unwrap().encode());
}

/// Also gives what scripts print, and what a Rust system hears.
fn game(entities: &str, script: &str) -> (Simulation, Rc<RefCell<Vec<String>>>) {
    let content = Memory::new("game");
    put_assets(&content, script);
    let (mut app, lines) = (app_with(&content, Backend::Null), Rc::<RefCell<Vec<String>>>::default());
    cook_scenes(&app, &content, &[("main.scene.json", entities)]);
    app.options.scene = Some("main.scene.json".into());
    let (printed, heard) = (lines.clone(), lines.clone());
    app.on_print(move |line| printed.borrow_mut().push(line.trim().into()));
    app.on_step(move |tick| {
        heard.borrow_mut().extend(tick.animation_events.passed.iter().map(|it| format!("rust {}", it.name)));
    });
    (Simulation::new(app).unwrap(), lines)
}

fn run(game: &mut Simulation, steps: usize) {
    (0..steps).for_each(|_| game.step(&Default::default()).unwrap());
    assert_eq!(game.error_count(), 0);
}

fn position(game: &Simulation, id: &str) -> Vec3 {
    game.world.pose(game.world.find_id(id).unwrap()).unwrap().translation()
}

#[test]
fn a_script_plays_clips_hears_their_events_and_reads_bones() {
    let fox = r#"{ "id": "fox", "components": { "Model": { "source": "fox.glb" }, "Script": { "source": "it.luau" } } }"#;
    let script = r#"
        function It:start() animation.play(self.entity, "Wave", { looping = false, speed = 2 }) end
        function It:on_animation_event(event) print(event.clip .. " " .. event.name) end
        function It:on_animation_finished(event)
            print(animation.playing(self.entity).finished and math.round(animation.bone(self.entity, "Hand").position.y))
            animation.set_mask(self.entity, "legs", { "Hips" })
            animation.set_weight(self.entity, "legs", 0.5)
            animation.blend(self.entity, { Walk = 0, ["fox.glb#Wave"] = 1 }, 0.2, { layer = "legs" })
            animation.stop(self.entity)
        end"#;
    let (mut game, lines) = game(fox, script);
    run(&mut game, 70);
    assert_eq!(*lines.borrow(), ["Wave half", "rust half", "1", "Walk half", "rust half"]);
}

#[test]
fn root_motion_walks_a_character_up_to_a_wall_and_anything_else_through_it() {
    let entities = r#"
        { "id": "floor", "components": { "Transform": { "position": [0, -1, 0] }, "Collider3d": { "shape": { "box": { "size": [20, 1, 20] } } } } },
        { "id": "wall", "components": { "Transform": { "position": [3, 0, 0] }, "Collider3d": { "shape": { "box": { "size": [1, 5, 20] } } } } },
        { "id": "body", "components": { "Character3d": {}, "Collider3d": { "shape": { "sphere": { "radius": 0.5 } } } } },
        { "id": "fox", "parent": "body", "components": { "Transform": { "rotation": [0, 90, 0] },
            "Model": { "source": "fox.glb" }, "Animator": { "clip": "Walk", "root_motion": "move" } } },
        { "id": "ghost", "components": { "Transform": { "rotation": [0, 90, 0], "scale": [2, 2, 2] },
            "Model": { "source": "fox.glb" }, "Animator": { "clip": "Walk", "root_motion": "move" } } }"#;
    let (mut game, _) = game(entities, "");
    run(&mut game, 30);
    assert!((position(&game, "fox").x - 1.0).abs() < 0.05, "{}", position(&game, "fox"));
    run(&mut game, 60);
    assert!((position(&game, "fox").x - 2.0).abs() < 0.05, "{}", position(&game, "fox"));
    assert!(position(&game, "ghost").abs_diff_eq(Vec3::X * 6.0, 0.01));
}

#[test]
fn a_flipbook_drives_the_sprite_that_shows_its_file_from_before_the_first_step() {
    let duck = r#"{ "id": "duck", "components": { "Sprite": { "texture": "duck.ase" }, "Flipbook": { "tag": "hop" } } }"#;
    let (mut game, _) = game(duck, "");
    for left in [2.0, 1.0, 2.0] {
        let sprite = game.world.read::<&Sprite>().next().unwrap();
        assert_eq!(
            (sprite.texture.path().unwrap().as_str(), sprite.region.unwrap().min.x),
            ("duck.ase#frames", left)
        );
        run(&mut game, 6);
    }
}

#[test]
fn a_following_camera_keeps_its_view_within_bounds_at_any_window_size() {
    let entities = r#"{ "id": "duck" }, { "id": "camera", "components": { "Camera": { "height": 4 },
        "CameraFollow": { "target": "duck", "bounds": { "min": [0, 0], "max": [50, 50] } } } }"#;
    let (mut game, _) = game(entities, "");
    assert_eq!(position(&game, "camera").y, 2.0);
    game.step(&wigeon::TickInput::new([InputEvent::Resized { size: vec2(300.0, 100.0), scale: 1.0 }]))
        .unwrap();
    assert!(position(&game, "camera").abs_diff_eq(vec3(6.0, 2.0, 0.0), 1e-4));
}

fn busy() -> Simulation {
    let entities = r#"
        { "id": "fox", "components": { "Model": { "source": "fox.glb" }, "Script": { "source": "it.luau" },
            "Animator": { "machine": "fox.states.json", "root_motion": "move" } } },
        { "id": "hat", "parent": "fox", "components": { "Attachment": { "bone": "Hand" } } },
        { "id": "duck", "components": { "Sprite": {}, "Flipbook": { "sheet": "duck.ase" } } },
        { "id": "camera", "components": { "Camera": {} } }"#;
    let script = r#"
        function It:start() animation.set(self.entity, "moving", true); camera.follow(self.entity) end
        function It:on_animation_event(event)
            camera.shake(0.9)
            if event.clip == "Walk" then animation.trigger(self.entity, "wave") end
        end"#;
    game(entities, script).0
}

fn drawn_hand(game: &Simulation) -> Vec3 {
    let fox = game.world.find_id("fox").unwrap();
    Poser::default().pose(&game.world, fox, 0.5).unwrap().joints[1].transform_point(Vec3::ZERO)
}

#[test]
fn a_snapshot_from_any_step_gives_the_same_pose_and_the_same_future() {
    let (mut game, mut other) = (busy(), busy());
    let moment = |game: &mut Simulation| {
        let now = (game.snapshot().unwrap(), game.state_hash(), drawn_hand(game));
        run(game, 1);
        now
    };
    let moments: Vec<_> = (0..110).map(|_| moment(&mut game)).collect();
    assert!(moments[50].2.y > 0.1);
    for [(snapshot, hash, hand), (_, next_hash, _)] in moments.array_windows().rev() {
        other.restore(snapshot).unwrap();
        assert_eq!((other.state_hash(), drawn_hand(&other)), (*hash, *hand));
        run(&mut other, 1);
        assert_eq!(other.state_hash(), *next_hash);
    }
}

#[test]
fn a_game_saved_in_mid_fade_and_mid_shake_goes_on_alike() {
    let (mut played, mut loaded) = (busy(), busy());
    run(&mut played, 36);
    loaded.load_game(&played.save_game().unwrap()).unwrap();
    assert_eq!(drawn_hand(&loaded), drawn_hand(&played));
    for game in [&mut played, &mut loaded] {
        run(game, 100);
    }
    for id in ["fox", "hat", "camera"] {
        assert!(position(&loaded, id).abs_diff_eq(position(&played, id), 1e-4), "{id}");
    }
    let region = |game: &Simulation| game.world.read::<&Sprite>().next().unwrap().region;
    assert_eq!(region(&loaded), region(&played));
}
