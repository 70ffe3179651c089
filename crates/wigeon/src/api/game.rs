//! Scenes, saved games and stored values.

use wigeon_assets::{AssetPath, Handle};
use wigeon_core::data::Value;
use wigeon_core::{Error, Result};
use wigeon_scene::Scene;
use wigeon_scene::api::{Api, Host, Str};

use crate::Storage;
use crate::simulation::Scenes;
use crate::wishes::{SlotWish, Wishes};

fn path(scene: &Handle<Scene>) -> Result<&str> {
    scene
        .path()
        .map(AssetPath::as_str)
        .ok_or_else(|| Error::new("no scene is named").with_fix("give its path"))
}

pub(crate) fn change_scene(
    host: &mut Host,
    scene: Handle<Scene>,
    screen: Option<Handle<Scene>>,
    seconds: Option<f32>,
) -> Result {
    let (assets, screen) = (host.assets, screen.as_ref().map(path).transpose()?);
    host.get_mut::<Scenes>()?.change(
        assets,
        path(&scene)?,
        screen.map(|screen| (screen, seconds.unwrap_or(0.0))),
    );
    Ok(())
}

fn for_slot(wish: SlotWish) -> impl Fn(&mut Host, String) -> Result {
    move |host, slot| host.get_mut::<Wishes>()?.for_slot(wish, &slot)
}

pub(super) fn register(api: &mut Api) {
    api.library("game", "Changing scene, saved games, and quitting.")
        .function(
            "game.change_scene(scene, loading_screen, seconds)",
            "Loads a scene in the background, then swaps it in. Meanwhile this scene plays on, or else the \
             scene `loading_screen`, for at least `seconds` so that it does not flash by.",
            change_scene,
        )
        .function("game.loading()", "How far the next scene has loaded, from 0 to 1.", |host: &mut Host| {
            host.get::<Scenes>().map(Scenes::progress)
        })
        .function("game.save(slot)", "Saves the game as it is when this step ends.", for_slot(SlotWish::Save))
        .function("game.load(slot)", "Goes on from a saved game, in the next step.", for_slot(SlotWish::Load))
        .function(
            "game.delete_save(slot)",
            "Deletes a saved game, if it is there.",
            for_slot(SlotWish::Delete),
        )
        .function("game.saves()", "The slots that hold saved games, in order of name.", |host: &mut Host| {
            Ok(host.get::<Storage>()?.saves().to_vec())
        })
        .function(
            "game.save_error()",
            "Why the latest saving or loading failed, if it did.",
            |host: &mut Host| Ok(host.get::<Storage>()?.error().map(str::to_owned)),
        )
        .function("game.quit()", "Ends the game after this step.", |host: &mut Host| {
            host.get_mut::<Wishes>().map(|wishes| wishes.quit = true)
        });

    api.library("storage", "Values on disk that outlive the run, such as settings: 1 MiB in all.")
        .function("storage.get(key)", "A stored value, or nothing.", |host: &mut Host, key: Str| {
            Ok(host.get::<Storage>()?.get(&key).cloned().unwrap_or_default())
        })
        .function(
            "storage.set(key, value)",
            "Stores a flag, a number, text or a table of those. Without a value, removes the key.",
            |host: &mut Host, key: Str, value: Option<Value>| {
                host.get_mut::<Storage>()?.set(&key, value.unwrap_or_default())
            },
        );
}
