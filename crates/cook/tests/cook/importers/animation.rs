//! Grids of sprites, keyframed clips and state machines.

use image::ImageFormat;
use wigeon_anim::SpriteSheet;
use wigeon_cook::{Processors, Project, move_asset};
use wigeon_core::math::{Rect, vec2};
use wigeon_model::Clip;

use super::{assert_says, cook_files, error_of, load, painted, saved, warnings_of};
use crate::support::TestProject;

/// Cooks a sheet over a picture of 34 by 22.
fn grid(fields: &str) -> Result<SpriteSheet, String> {
    let (picture, text) =
        (painted(34, 22, |_, _| [255; 4]), format!("{{ \"texture\": \"duck.png\",\n{fields} }}"));
    let files = [("duck.sheet.json", text.as_bytes()), ("duck.png", &saved(picture, ImageFormat::Png))];
    cook_files(&files, "").map(|file| file.cooked.decode().unwrap()).map_err(|errors| errors.to_string())
}

#[test]
fn a_grid_is_cut_by_its_cells_or_by_its_columns_and_rows() {
    let by_cell = grid(r#""cell": [10, 9], "margin": 1, "spacing": 1, "count": 5"#).unwrap();
    assert_eq!(
        (by_cell.frames.len(), by_cell.frames[4].region),
        (5, Rect::new(vec2(12.0, 11.0), vec2(22.0, 20.0)))
    );
    let fields = r#""columns": 2, "rows": 2, "fps": 4, "events": { "flap": [3] },
        "tags": { "fly": { "from": 1, "to": 3, "direction": "ping_pong" }, "hit": { "frames": [2, 0], "repeat": 1, "fps": 8 } }"#;
    let SpriteSheet { frames, tags, .. } = grid(fields).unwrap();
    assert_eq!(
        (frames[3].region.min, frames[3].seconds, &*frames[3].events[0]),
        (vec2(17.0, 11.0), 0.25, "flap")
    );
    assert_eq!((&tags[0].frames[..], tags[0].looping), (&[1, 2, 3, 2][..], true));
    assert_eq!((&tags[1].frames[..], tags[1].looping, tags[1].seconds), (&[2, 0][..], false, Some(0.125)));
}

#[test]
fn a_grid_that_does_not_fit_or_a_tag_past_its_end_is_refused() {
    for fields in [r#""columns": 4"#, r#""cell": [40, 2]"#, r#""cell": [10, 10], "rows": 3"#] {
        assert_says(grid(fields).unwrap_err(), &["duck.sheet.json", "does not fit"]);
    }
    let error = grid(r#""columns": 2, "tags": { "fly": { "from": 0, "to": 4000000000 } }"#).unwrap_err();
    assert_says(&error, &["duck.sheet.json:2:25", "tags.fly", "use 0 to 1"]);
    let missing = error_of(&[("a.sheet.json", br#"{ "texture": "gone.png", "columns": 1 }"#)], "");
    assert_says(&missing, &["gone.png"]);
}

#[test]
fn every_mistake_in_a_state_machine_is_told_with_its_line_and_column() {
    let text = r#"{ "parameters": { "speed": 0, "name": "duck" },
"start": "Idel",
"states": { "Idle": { "clip": "gone.glb#Idle" },
"Move": { "blend": "sped", "clips": [{ "clip": "Walk" }, { "clip": "Run" }] } },
"transitions": [{ "from": "Idle", "to": "Mvoe",
"when": "speed => 1" }, { "to": "Idle", "when": "speed > fast" }] }"#;
    let errors = error_of(&[("fox.states.json", text.as_bytes())], "");
    let wanted = [
        ["fox.states.json:1:31", "a number, true or false"],
        ["fox.states.json:2:1", "did you mean `Idle`"],
        ["fox.states.json:3:23", "gone.glb"],
        ["fox.states.json:4:11", "did you mean `speed`"],
        ["fox.states.json:4:28", "two clips are at 0"],
        ["fox.states.json:5:35", "did you mean `Move`"],
        ["fox.states.json:6:1", "unknown comparison `=>`"],
        ["fox.states.json:6:41", "`fast` is not a number"],
    ];
    for parts in wanted {
        assert!(
            errors.lines().any(|line| parts.iter().all(|part| line.contains(part))),
            "{parts:?} in {errors}"
        );
    }
    assert_says(error_of(&[("a.states.json", br#"{ "format": 2 }"#)], ""), &["format 2"]);
}

fn clip_file(field: &str, keys: &str) -> Vec<u8> {
    format!("{{ \"events\": [{{ \"time\": 3, \"name\": \"shut\" }}], \"tracks\": [{{\n\"field\": \"{field}\",\n\"keys\": [{keys}] }}] }}").into()
}

#[test]
fn a_keyframed_clip_is_checked_against_the_fields_that_it_animates() {
    let key = r#"{ "time": 1, "value": 2 }"#;
    let clip: Clip = load("door.anim.json", &clip_file("Transform.position.y", key), "");
    assert_eq!((clip.seconds(), clip.fields().len(), clip.events().len()), (3.0, 1, 1));
    assert_says(warnings_of("door.anim.json", &clip_file("Hinge.angle", key), ""), &[":2:1", "`Hinge`"]);

    let error = |field, keys| error_of(&[("door.anim.json", &clip_file(field, keys))], "");
    assert_says(error("Transform.positon", key), &["door.anim.json:2:1", "did you mean `position`"]);
    assert_says(error("Transform.position", key), &["door.anim.json:3:23", "keys[0].value"]);
    assert_says(
        error("Transform.scale.x", r#"{ "time": 1, "value": 2 }, { "value": 1 }"#),
        &["order of time"],
    );
    assert_says(error("Transform", key), &["names no field"]);
}

#[test]
fn moving_an_asset_mends_the_sheets_machines_and_clips_that_name_it() {
    let machine = r#"{ "states": { "A": { "clip": "art/a.anim.json" }, "B": { "clip": "art" } } } // Kept."#;
    let clip =
        r#"{ "tracks": [{ "field": "Own.picture", "keys": [{ "value": { "$asset": "art/a.png" } }] }] }"#;
    let sheet = r#"{ "texture": "art/a.png", "columns": 1 }"#;
    let files = [("a.states.json", machine), ("b.anim.json", clip), ("a.sheet.json", sheet)];
    let project = TestProject::new(&[&files[..], &[("art/a.anim.json", "{}"), ("art/a.png", "")]].concat());
    let [from, to] = ["art", "new"].map(|path| path.parse().unwrap());
    move_asset(&Project::open(project.root()).unwrap(), &Processors::standard(), &from, &to).unwrap();
    files.iter().for_each(|(path, text)| assert_eq!(project.read(path), text.replace("art/", "new/")));
}
