//! Files that are damaged, or that ask for too much.

use wigeon_cook::{DEFAULT_TARGET, Processors, cook_file};
use wigeon_core::math::Rng;

use super::files::{FLOAT, TRIANGLE, data_uri, puppet};
use super::materials::with_material;
use super::*;

#[track_caller]
fn assert_refused(name: &str, text: &str, words: &[&str]) {
    assert_says(error_of(&[(name, text.as_bytes())], ""), &[&[name], words].concat());
}

#[test]
fn a_required_extension_that_is_not_supported_is_refused_by_name() {
    let with = |list: &str| {
        Gltf::with_triangle().text(&format!(r#""{list}": ["KHR_mesh_quantization", "EXT_new_idea"]"#))
    };
    assert_refused("a.gltf", &with("extensionsRequired"), &["requires `EXT_new_idea`"]);
    assert!(Imported::gltf(&with("extensionsUsed")).model().parts.is_empty());
}

#[test]
fn a_broken_mesh_is_an_error_that_names_it() {
    let mut file = Gltf::with_triangle();
    file.indices(&[0, 1, 7]);
    file.floats(&[TRIANGLE[0], TRIANGLE[1], [f32::NAN, 0.0, 0.0]]);
    file.floats(&[[0.0; 3]; 2]);
    file.accessor(FLOAT, 3, 4_000_000_000, r#", "bufferView": 0"#);
    file.accessor(FLOAT, 3, 4_000_000_000, "");
    for (fields, words) in [
        (r#""attributes": {"POSITION": 0}, "indices": 1"#, "the index 7 is past the last of 3"),
        (r#""attributes": {"POSITION": 2}"#, "a vertex at [NaN"),
        (r#""attributes": {"POSITION": 3}"#, "not whole triangles"),
        (r#""attributes": {"POSITION": 0, "NORMAL": 3}"#, "accessors[3]: it has 2 items, where 3 are needed"),
        (r#""attributes": {"POSITION": 4}"#, "do not fit"),
        (r#""attributes": {"POSITION": 5}"#, "has no bytes"),
        (r#""attributes": {"POSITION": 1}"#, "should have 3 numbers"),
        (r#""attributes": {"POSITION": 9}"#, "there is no accessors[9]"),
        (r#""attributes": {"POSITION": 0}, "material": 0"#, "there is no materials[0]"),
    ] {
        assert_refused("a.gltf", &file.primitive(fields), &["mesh `Body`", words]);
    }
}

#[test]
fn broken_trees_skins_clips_and_pictures_are_errors_that_name_them() {
    let (file, rest) = puppet();
    for (sound, broken, words) in [
        (r#""name": "Hat","#, r#""name": "Hat", "children": [1],"#, ["node `Root`", "ring"]),
        (r#""name": "Eye","#, r#""name": "Eye", "children": [2],"#, ["node `Tip`", "already has a parent"]),
        (r#""joints": [1, 2]"#, r#""joints": [1]"#, ["node `Skin`", "uses joint 1"]),
        (r#""output": 6"#, r#""output": 0"#, ["clip `Wave`", "where 2 are needed"]),
        ("[0, 0.5, 0]", "[0, 1e99, 0]", ["node `Hat`", "expected 3 numbers"]),
    ] {
        assert_refused("a.gltf", &file.text(&rest.replace(sound, broken)), &words);
    }
    let glowing = r#""emissiveTexture": {"index": 0}"#;
    assert_refused(
        "a.gltf",
        &with_material(glowing, &data_uri(b"\x89PNG\r\n\x1a\n")),
        &["picture `grey`", "PNG"],
    );
    assert_refused(
        "a.gltf",
        &with_material(glowing, "gone.png"),
        &["material `Paint`", "`gone.png` is missing"],
    );
    assert_refused(
        "a.gltf",
        &file.json(r#""uri": "gone.bin", "#, rest),
        &["a.gltf:2:", "`gone.bin` is missing"],
    );
    assert_refused("a.gltf", r#"{"asset": {"version": "1.0"}}"#, &["glTF 1.0", "export it as glTF 2.0"]);
}

#[test]
fn a_broken_obj_is_an_error_with_its_line() {
    assert_refused(
        "a.obj",
        "o Roof\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9",
        &["a.obj:5:", "mesh `Roof`", "vertex 9"],
    );
    assert_refused("a.obj", "v 0 0 0\nv 1,5 0 0", &["a.obj:2:", "three numbers"]);
    for (line, cause) in [
        ("f 1 2 x", "`x`"),
        ("f -1 -2 -3\nv 0 1 0", "vertex -3"),
        ("f 1/2 2/2 1/2", "UV 2"),
        ("vt 0,5 1", "two numbers"),
        ("vn 0 1", "three numbers"),
    ] {
        assert_refused("a.obj", &format!("v 0 0 0\nv 1 0 0\n{line}"), &["a.obj:3:", cause]);
    }
    assert_refused("a.obj", "o Roof\nv 0 0 0\nv 1 0 0\nf 1 2 \\\n0\n", &["mesh `Roof`", "a vertex"]);
    assert_refused("a.obj", "Dear Sir,\nthis is no model.", &["no faces"]);
    assert_refused("a.fbx", "", &["empty"]);
}

/// Cooks each of `versions`, and gives how many were refused. None may crash.
fn refusals(name: &str, versions: impl Iterator<Item = Vec<u8>>) -> usize {
    let (folder, processors) = (tempfile::tempdir().unwrap(), Processors::standard());
    let path = folder.path().join(name);
    let is_refused = |bytes: &Vec<u8>| {
        std::fs::write(&path, bytes).unwrap();
        match cook_file(&path, &processors, DEFAULT_TARGET) {
            Ok(file) => file.cooked.decode::<ModelAsset>().map(|_| false).unwrap(),
            Err(errors) => {
                let (message, text) = (errors.to_string(), String::from_utf8_lossy(bytes));
                assert!(message.starts_with(name) && !message.contains("crashed"), "{message}\n{text}");
                true
            }
        }
    };
    versions.filter(is_refused).count()
}

fn samples() -> [(&'static str, Vec<u8>); 3] {
    let (file, rest) = puppet();
    let obj = "o A\nv 0 0 0 1 0 0\nv 1 0 0 0 1 0\nv 1 1 0 0 0 1\nv 0 1 0 1 1 1\nvt 0 0\nvt 1 1\nvn 0 0 1\ns 1\nf 1/1/1 2/2/1 3/1/1 4/2/1\n";
    [("a.glb", file.glb(rest)), ("a.fbx", super::fbx::rigged().into()), ("a.obj", obj.into())]
}

#[test]
fn no_truncation_crashes_and_every_one_of_a_glb_is_refused() {
    for (name, bytes) in samples() {
        let refused = refusals(name, (0..bytes.len()).map(|length| bytes[..length].to_vec()));
        assert!(if name == "a.glb" { refused == bytes.len() } else { refused > 0 }, "{name}: {refused}");
    }
}

#[test]
fn no_mutation_crashes() {
    let mut rng = Rng::new(7);
    for (name, bytes) in samples() {
        // Most other changes to text only break its syntax.
        let digits: Vec<usize> = (0..bytes.len()).filter(|&at| bytes[at].is_ascii_digit()).collect();
        let mutated = (0..500).map(|_| {
            let mut bytes = bytes.clone();
            for _ in 0..=rng.below(3) {
                let (anywhere, digit) = (rng.below(bytes.len()), digits[rng.below(digits.len())]);
                match rng.chance(0.3) {
                    true => bytes[anywhere] = rng.next_u32() as u8,
                    false => bytes[digit] = b"0123456789-e"[rng.below(12)],
                }
            }
            bytes
        });
        assert!((1..500).contains(&refusals(name, mutated)), "{name}");
    }
}
