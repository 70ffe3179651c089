//! A small puppet with clips whose poses are easy to tell, and a stage to step it on.

use wigeon_anim::{Animation, AnimationEvents, Animator, MachineFile, PlayOptions, Poser};
use wigeon_assets::{Assets, AssetsDesc, Cooked, Handle, Memory, Vfs};
use wigeon_core::Entity;
use wigeon_core::data::parse_json;
use wigeon_core::math::{Affine, Quat, Vec3, vec3};
use wigeon_model::{
    Binding, Clip, ClipBuilder, Keys, LocalPose, Model, ModelAsset, Morph, NO_PARENT, Node, Skeleton,
};
use wigeon_scene::World;
pub(crate) use wigeon_testing::assert_says;

pub(crate) const PUPPET: &str = "puppet.glb";

pub(crate) fn clip(build: impl FnOnce(&mut ClipBuilder) -> wigeon_core::Result) -> Clip {
    let mut builder = ClipBuilder::new();
    build(&mut builder).unwrap();
    builder.finish()
}

/// Moves a bone from its parent's origin to `to`.
pub(crate) fn glide(builder: &mut ClipBuilder, bone: &str, to: Vec3, seconds: f32) -> wigeon_core::Result {
    builder.translation(bone, Keys::Linear(&[0.0, seconds], &[Vec3::ZERO, to]))
}

fn hold(builder: &mut ClipBuilder, bone: &str, at: Vec3) -> wigeon_core::Result {
    builder.translation(bone, Keys::Linear(&[0.0, 1.0], &[at, at]))
}

fn clips() -> Vec<(&'static str, Clip)> {
    let quarter = [Quat::IDENTITY, Quat::from_rotation_y(90_f32.to_radians())];
    let slide = clip(|it| {
        [(0.0, "first"), (0.5, "middle"), (1.0, "last")]
            .iter()
            .try_for_each(|&(at, name)| it.event(at, name))?;
        glide(it, "Hand", Vec3::X, 1.0)
    });
    vec![
        ("Slide", slide),
        ("Climb", clip(|it| glide(it, "Hand", Vec3::Y, 3.0))),
        ("Up", clip(|it| hold(it, "Hand", Vec3::Y).and(hold(it, "Leg", Vec3::Y)))),
        ("Back", clip(|it| hold(it, "Hand", Vec3::Z).and(hold(it, "Leg", Vec3::Z)))),
        ("Walk", clip(|it| glide(it, "Hips", vec3(0.0, 0.5, 2.0), 1.0))),
        (
            "Veer",
            clip(|it| {
                glide(it, "Hips", Vec3::Z, 1.0).and(it.rotation("Hips", Keys::Linear(&[0.0, 1.0], &quarter)))
            }),
        ),
        ("Smile", clip(|it| it.weight("Spine", "smile", Keys::Linear(&[0.0, 1.0], &[0.0, 1.0])))),
    ]
}

pub(crate) struct Stage {
    pub(crate) world: World,
    pub(crate) assets: Assets,
    pub(crate) animation: Animation,
    pub(crate) events: AnimationEvents,
    content: Memory,
}

impl Stage {
    /// Every bone of the puppet rests at the origin: `Hips`, with `Leg` and `Spine`, and on that `Hand`.
    pub(crate) fn new() -> Self {
        let (assets, content) =
            (Assets::new(AssetsDesc { threads: 0, ..Default::default() }), Memory::new("test"));
        assets.vfs().mount(content.clone(), Vfs::GAME);
        let mut world = World::new();
        world.register::<Model>();
        wigeon_anim::register(&mut world, &assets);
        let stage =
            Self { world, assets, content, animation: Default::default(), events: Default::default() };

        let bones = [("Hips", NO_PARENT), ("Leg", 0), ("Spine", 0), ("Hand", 2)];
        let nodes = bones.map(|(name, parent)| Node { name: name.into(), parent, rest: LocalPose::IDENTITY });
        let binding = Binding { node: 3, inverse_bind: Affine::IDENTITY, bounds: None };
        let morph = Morph { name: "smile".into(), node: 2, weight: 0.25 };
        let mut model =
            ModelAsset::new(Skeleton::new(nodes.into(), vec![binding], vec![morph]).unwrap(), vec![]);
        for (name, clip) in clips() {
            let path = format!("{PUPPET}#{name}");
            stage.put(&path, clip.encode());
            model.clips.push((name.into(), Handle::detached(path.parse().unwrap())));
        }
        stage.put(PUPPET, model.encode());
        stage
    }

    /// Adds an asset, or reloads it.
    pub(crate) fn put(&self, path: &str, cooked: Cooked) {
        self.content.insert(path.parse().unwrap(), cooked);
        self.assets.update();
        self.assets.wait_for_all();
    }

    pub(crate) fn put_machine(&self, json: &str) {
        let file: MachineFile = parse_json(json.as_bytes()).unwrap().read().unwrap();
        self.put("puppet.states.json", file.encode());
    }

    pub(crate) fn model(&self) -> Model {
        Model::new(self.assets.load(PUPPET).unwrap())
    }

    pub(crate) fn puppet(&mut self, animator: Animator) -> Entity {
        let entity = self.world.spawn((self.model(), animator));
        self.world.set_name(entity, "puppet");
        self.settle();
        entity
    }

    pub(crate) fn settle(&mut self) {
        self.animation.settle(&mut self.world, &self.assets);
        self.world.update_poses();
    }

    /// Gives the names of the events passed, and `finished` for each animation that ended.
    pub(crate) fn steps(&mut self, count: usize, seconds: f32) -> Vec<String> {
        let mut told = Vec::new();
        for _ in 0..count {
            self.world.begin_step();
            self.animation.step(&mut self.world, &self.assets, seconds, &mut self.events);
            self.settle();
            told.extend(self.events.passed.iter().map(|event| event.name.clone()));
            told.extend(self.events.finished.iter().map(|_| "finished".to_owned()));
        }
        told
    }

    pub(crate) fn step(&mut self, seconds: f32) -> Vec<String> {
        self.steps(1, seconds)
    }

    pub(crate) fn animator(&mut self, entity: Entity) -> &mut Animator {
        self.world.get_mut::<Animator>(entity).unwrap().into_mut()
    }

    pub(crate) fn bone(&self, entity: Entity, name: &str) -> Vec3 {
        Poser::default().bone(&self.world, &self.assets, entity, name).unwrap().translation()
    }

    /// Where the renderer would put the hand between two steps.
    pub(crate) fn drawn_hand(&self, entity: Entity, blend: f32) -> Vec3 {
        Poser::default().pose(&self.world, entity, blend).unwrap().palette[0].transform_point(Vec3::ZERO)
    }

    pub(crate) fn errors(&mut self) -> String {
        self.animation.take_errors().iter().map(|error| format!("{error}\n")).collect()
    }
}

pub(crate) fn fading(seconds: f32) -> PlayOptions {
    PlayOptions { fade: Some(seconds), ..PlayOptions::default() }
}

#[track_caller]
pub(crate) fn assert_at(found: Vec3, wanted: [f32; 3]) {
    assert!(found.abs_diff_eq(wanted.into(), 2e-3), "{found} is not near {wanted:?}");
}
