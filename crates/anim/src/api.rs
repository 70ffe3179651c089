//! Animation, as scripts see it.

use std::cell::RefCell;
use std::collections::BTreeMap;

use wigeon_core::data::Value;
use wigeon_core::{Entity, Result};
use wigeon_scene::Transform;
use wigeon_scene::api::{Api, Host, Str};

use crate::machine::parameter_value;
use crate::{AnimationEvent, AnimationFinished, Animator, BlendClip, Flipbook, PlayOptions, Poser};

type How = Option<PlayOptions>;

/// Adds the library `animation`, and the events `on_animation_event` and `on_animation_finished`.
pub fn register_api(api: &mut Api) {
    api.library(
        "animation",
        "Clips, state machines and flipbooks. An entity that needs an `Animator` is given one.",
    );
    api.event::<AnimationEvent>("on_animation_event").event::<AnimationFinished>("on_animation_finished");
    playing(api);
    steering(api);
    reading(api);
}

fn animator<'h>(host: &'h mut Host, entity: Entity) -> Result<&'h mut Animator> {
    let world = host.world_mut()?;
    if !world.has::<Animator>(entity) {
        world.insert(entity, Animator::default())?;
    }
    Ok(world.get_mut::<Animator>(entity).expect("it has one by now").into_mut())
}

fn play(host: &mut Host, entity: Entity, name: Str, how: How) -> Result {
    let (world, how) = (host.world_mut()?, how.unwrap_or_default());
    let has_animator = world.has::<Animator>(entity);
    let Some(mut flipbook) = world.get_mut::<Flipbook>(entity).filter(|_| !has_animator) else {
        return animator(host, entity).map(|animator| animator.play(&name, &how));
    };
    flipbook.play(&name);
    (flipbook.looping, flipbook.speed) = ((!how.looping).then_some(false), how.speed.max(0.0));
    if how.restart {
        flipbook.restart();
    }
    Ok(())
}

fn stop(host: &mut Host, entity: Entity, how: How) -> Result {
    let world = host.world_mut()?;
    if let Some(mut animator) = world.get_mut::<Animator>(entity) {
        animator.stop(&how.unwrap_or_default());
    } else if let Some(mut flipbook) = world.get_mut::<Flipbook>(entity) {
        flipbook.speed = 0.0;
    }
    Ok(())
}

fn playing(api: &mut Api) {
    api.function(
        "animation.play(entity, name, how)",
        "Fades to a clip or a state, or starts a flipbook's tag. What is playing already plays on.",
        play,
    )
    .function(
        "animation.blend(entity, clips, position, how)",
        "Mixes the two of `clips`, such as `{ Walk = 1, Run = 4 }`, nearest to `position`. Call it again to move that.",
        |host: &mut Host, entity: Entity, clips: BTreeMap<String, f32>, position: f32, how: How| {
            let clips: Vec<_> = clips.iter().map(|(name, &at)| BlendClip { clip: name.as_str().into(), at }).collect();
            animator(host, entity).map(|animator| animator.blend(&clips, position, &how.unwrap_or_default()))
        },
    )
    .function(
        "animation.stop(entity, how)",
        "Fades a layer out. A flipbook holds its frame.",
        stop,
    );
}

fn steering(api: &mut Api) {
    api.function(
        "animation.set(entity, parameter, value)",
        "Sets a parameter of the entity's state machine to a number, true or false.",
        |host: &mut Host, entity: Entity, parameter: Str, value: Value| {
            let value = parameter_value(&value)?;
            animator(host, entity).map(|animator| animator.set(&parameter, value))
        },
    )
    .function(
        "animation.trigger(entity, name)",
        "Sets a trigger of the entity's state machine for one step.",
        |host: &mut Host, entity: Entity, name: Str| animator(host, entity).map(|it| it.trigger(&name)),
    )
    .function(
        "animation.set_mask(entity, layer, bones)",
        "Limits a layer to these bones and all under them.",
        |host: &mut Host, entity: Entity, layer: Str, bones: Vec<String>| {
            animator(host, entity).map(|animator| animator.set_layer_mask(&layer, &bones))
        },
    )
    .function(
        "animation.set_weight(entity, layer, weight)",
        "Sets how strongly a layer shows, from 0 to 1.",
        |host: &mut Host, entity: Entity, layer: Str, weight: f32| {
            animator(host, entity).map(|animator| animator.set_layer_weight(&layer, weight))
        },
    );
}

fn reading(api: &mut Api) {
    let poser = RefCell::new(Poser::default());
    api.function(
        "animation.playing(entity, layer)",
        "What a layer or a flipbook is playing, if anything.",
        |host: &mut Host, entity: Entity, layer: Option<String>| {
            let world = host.world()?;
            Ok(match world.get::<Animator>(entity) {
                Some(animator) => animator.playing(&layer.unwrap_or_default()),
                None => world.get::<Flipbook>(entity).and_then(|flipbook| flipbook.playing(host.assets)),
            })
        },
    )
    .function(
        "animation.bone(entity, name)",
        "Where a bone of the entity's model is in the world.",
        move |host: &mut Host, entity: Entity, name: Str| {
            if host.is_stepping() {
                host.world_mut()?.update_poses();
            }
            let pose = poser.borrow_mut().bone(host.world()?, host.assets, entity, &name)?;
            let (position, rotation, scale) = pose.to_parts();
            Ok(Transform { position, rotation, scale })
        },
    );
}
