//! Hands what animation works out to the subjects that it cannot name: characters, sprites and cameras.

use wigeon_anim::{
    Animation, AnimationEvents, Animator, CameraShake, Flipbook, SheetHandle, Stride, model_of,
};
use wigeon_assets::Assets;
use wigeon_core::math::{Quat, Vec2, Vec3};
use wigeon_core::{Entity, Error};
use wigeon_render::Sprite;
use wigeon_scene::{Transform, World};

use super::Simulation;

impl Simulation {
    /// Comes between the scripts' `update` and physics.
    pub(super) fn animate(&mut self) {
        let Self { world, assets, animation, state, events, .. } = self;
        find_sheets(world, assets);
        animation.step(world, assets, state.time.delta, &mut state.animation_events);
        state.animation_events.send(events);
        // Another machine's entity is where that machine says.
        self.take_strides(|world, entity| !world.is_remote(entity));
    }

    /// The same for a few entities, in a step that has been taken before.
    pub(super) fn animate_again(&mut self, entities: &[Entity]) {
        let (Self { world, assets, animation, state, events, .. }, mut passed) =
            (&mut *self, AnimationEvents::default());
        animation.step_only(entities, (world, assets), state.time.delta, &mut passed);
        passed.send(events);
        self.take_strides(|_, entity| entities.contains(&entity));
    }

    fn take_strides(&mut self, moves: impl Fn(&World, Entity) -> bool) {
        let (world, seconds) = (&mut self.world, self.state.time.delta);
        if seconds > 0.0 {
            let strides =
                world.read::<(Entity, &Animator)>().filter_map(|(entity, it)| Some((entity, it.stride()?)));
            self.strides.extend(strides.filter(|&(entity, _)| moves(world, entity)));
            if !self.strides.is_empty() {
                world.update_poses();
            }
            self.strides.drain(..).for_each(|(entity, stride)| take_stride(world, entity, stride, seconds));
        }
    }

    /// Comes last in a step, once nothing else will move.
    pub(super) fn finish_animating(&mut self) {
        let (seconds, screen) = (self.state.time.delta, self.state.input.window_size());
        self.settle_animation();
        self.follow(Some(seconds), screen);
        CameraShake::step_all(&mut self.world, seconds);
    }

    /// Makes the first scene fit to draw before any step, when only the settings know the window's size.
    pub(super) fn start_animating(&mut self) {
        self.settle_animation();
        let [width, height] = self.settings.window.size;
        self.follow(None, Vec2::new(width as f32, height as f32));
        self.world.update_poses();
    }

    /// Shows the first pose or frame of whatever has just appeared or been changed.
    pub(super) fn settle_animation(&mut self) {
        settle(&mut self.animation, &mut self.world, &self.assets)
            .iter()
            .for_each(|error| self.report(error));
    }
}

/// Gives the mistakes in content that it meets.
pub(crate) fn settle(animation: &mut Animation, world: &mut World, assets: &Assets) -> Vec<Error> {
    find_sheets(world, assets);
    animation.settle(world, assets);
    show_frames(world);
    animation.take_errors()
}

/// Moves the nearest character at or above the animator, or else the animator's own entity.
fn take_stride(world: &mut World, animator: Entity, stride: Stride, seconds: f32) {
    let Some((model, _)) = model_of(world, animator) else { return };
    let travel = world.poses().current(model).transform_vector(stride.travel);
    let character = walk_character(world, animator, travel / seconds);
    let parent = world.parent(animator).and_then(|parent| world.pose(parent)?.inverse()).unwrap_or_default();
    let Some(mut transform) = world.get_mut::<Transform>(character.unwrap_or(animator)) else { return };
    if character.is_none() && travel != Vec3::ZERO {
        transform.position += parent.transform_vector(travel);
    }
    if stride.turn != 0.0 {
        transform.rotation = (transform.rotation * Quat::from_rotation_y(stride.turn)).normalize();
    }
}

#[cfg(all(feature = "physics", feature = "3d"))]
fn walk_character(world: &mut World, animator: Entity, velocity: Vec3) -> Option<Entity> {
    use wigeon_physics::Character3d;
    let mut upwards = std::iter::successors(Some(animator), |&entity| world.parent(entity));
    let entity = upwards.find(|&entity| world.has::<Character3d>(entity))?;
    let mut character = world.get_mut::<Character3d>(entity)?;
    character.velocity = velocity.with_y(character.velocity.y);
    Some(entity)
}

#[cfg(not(all(feature = "physics", feature = "3d")))]
fn walk_character(_: &mut World, _: Entity, _: Vec3) -> Option<Entity> {
    None
}

/// A flipbook that names no sheet plays the Aseprite file that its sprite shows.
fn find_sheets(world: &mut World, assets: &Assets) {
    for (mut flipbook, sprite) in world.query::<(&mut Flipbook, &Sprite)>().filter(|it| it.0.sheet.is_empty())
    {
        if let Some(file) = sprite.texture.path().filter(|path| SheetHandle::is_aseprite(path.as_str())) {
            flipbook.sheet = SheetHandle::request(assets, file.as_str());
        }
    }
}

fn show_frames(world: &mut World) {
    for (flipbook, mut sprite) in world.query::<(&Flipbook, &mut Sprite)>() {
        let Some(frame) = flipbook.shown() else { continue };
        if sprite.texture.index() != frame.texture.index() {
            sprite.texture = frame.texture.clone();
        }
        let wanted =
            (Some(frame.region), frame.pivot.unwrap_or(sprite.pivot), frame.border.unwrap_or(sprite.border));
        if (sprite.region, sprite.pivot, sprite.border) != wanted {
            (sprite.region, sprite.pivot, sprite.border) = wanted;
        }
    }
}
