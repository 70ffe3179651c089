//! Writes a skin and its clips as binary glTF.

use std::f32::consts::TAU;

use serde_json::{Value, json};
use wigeon_core::math::{EulerRot, Mat4, Quat, Vec3};

use crate::clips::Clip;
use crate::shape::{Bone, Skin};

const KEYS: usize = 24;
// glTF's codes for component types.
const U8: u32 = 5121;
const U16: u32 = 5123;
const F32: u32 = 5126;

#[derive(Default)]
struct Buffer {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Buffer {
    /// Returns the accessor's index.
    fn add(&mut self, kind: &str, component: u32, count: usize, bytes: impl Iterator<Item = u8>) -> usize {
        let (index, start) = (self.views.len(), self.bytes.len());
        self.bytes.extend(bytes);
        self.views.push(json!({ "buffer": 0, "byteOffset": start, "byteLength": self.bytes.len() - start }));
        self.accessors
            .push(json!({ "bufferView": index, "type": kind, "componentType": component, "count": count }));
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        index
    }

    fn floats<const N: usize>(&mut self, kind: &str, items: &[[f32; N]]) -> usize {
        let index =
            self.add(kind, F32, items.len(), items.as_flattened().iter().flat_map(|it| it.to_le_bytes()));
        for (name, pick) in [("min", f32::min as fn(f32, f32) -> f32), ("max", f32::max)] {
            self.accessors[index][name] =
                (0..N).filter_map(|axis| items.iter().map(|it| it[axis]).reduce(pick)).collect();
        }
        index
    }

    fn primitive(&mut self, skin: &Skin) -> Value {
        let count = skin.positions.len();
        let weights = self.add("VEC4", U8, count, [255, 0, 0, 0].repeat(count).into_iter());
        self.accessors[weights]["normalized"] = true.into();
        json!({
            "attributes": {
                "POSITION": self.floats("VEC3", &skin.positions),
                "NORMAL": self.floats("VEC3", &skin.normals),
                "COLOR_0": self.floats("VEC3", &skin.colors),
                "JOINTS_0": self.add("VEC4", U8, count, skin.bones.iter().copied().flatten()),
                "WEIGHTS_0": weights,
            },
            "indices": self.add("SCALAR", U16, skin.indices.len(), skin.indices.iter().flat_map(|it| it.to_le_bytes())),
            "material": 0,
        })
    }

    fn animation(&mut self, clip: &Clip) -> Value {
        let phases: [f32; KEYS + 1] = std::array::from_fn(|key| TAU * key as f32 / KEYS as f32);
        let times = self.floats("SCALAR", &phases.map(|phase| [phase / TAU * clip.seconds]));
        let lifts = phases.map(|phase| (Bone::Body.pivot() + Vec3::Y * (clip.lift)(phase)).to_array());
        let mut tracks = vec![(Bone::Body, "translation", self.floats("VEC3", &lifts))];
        for bone in Bone::ALL {
            let turns = phases.map(|phase| {
                let Vec3 { x, y, z } = (clip.turn)(bone, phase).map(f32::to_radians);
                Quat::from_euler(EulerRot::YXZ, y, x, z).to_array()
            });
            tracks.push((bone, "rotation", self.floats("VEC4", &turns)));
        }
        let (channels, samplers): (Vec<_>, Vec<_>) = (tracks.into_iter().enumerate())
            .map(|(index, (bone, path, values))| {
                let channel = json!({ "sampler": index, "target": { "node": bone as usize, "path": path } });
                (channel, json!({ "input": times, "output": values }))
            })
            .unzip();
        json!({ "name": clip.name, "channels": channels, "samplers": samplers })
    }
}

pub(crate) fn encode(skin: &Skin, clips: &[Clip]) -> Vec<u8> {
    let joints = Bone::ALL.map(|bone| bone as usize);
    let bones = Bone::ALL.map(|bone| match bone {
        Bone::Body => json!({ "name": "Body", "translation": bone.pivot().to_array(), "children": joints[1..] }),
        _ => json!({ "name": format!("{bone:?}"), "translation": (bone.pivot() - Bone::Body.pivot()).to_array() }),
    });
    let nodes: Vec<_> = bones.into_iter().chain([json!({ "name": "Duck", "mesh": 0, "skin": 0 })]).collect();
    let binds = Bone::ALL.map(|bone| Mat4::from_translation(-bone.pivot()).to_cols_array());

    let mut buffer = Buffer::default();
    let mut document = json!({
        "asset": { "version": "2.0" },
        "scene": 0,
        "scenes": [{ "nodes": [0, joints.len()] }],
        "nodes": nodes,
        "meshes": [{ "name": "Duck", "primitives": [buffer.primitive(skin)] }],
        "materials": [{ "name": "Feathers", "pbrMetallicRoughness": { "metallicFactor": 0, "roughnessFactor": 0.7 } }],
        "skins": [{ "joints": joints, "inverseBindMatrices": buffer.floats("MAT4", &binds) }],
        "animations": clips.iter().map(|clip| buffer.animation(clip)).collect::<Value>(),
    });
    document["buffers"] = json!([{ "byteLength": buffer.bytes.len() }]);
    document["bufferViews"] = buffer.views.into();
    document["accessors"] = buffer.accessors.into();

    let mut text = document.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let word = |number: usize| (number as u32).to_le_bytes();
    let chunk = |tag: &[u8; 4], bytes: &[u8]| [&word(bytes.len()), tag, bytes].concat();
    let chunks = [chunk(b"JSON", &text), chunk(b"BIN\0", &buffer.bytes)].concat();
    [b"glTF", &word(2), &word(12 + chunks.len()), &chunks[..]].concat()
}
