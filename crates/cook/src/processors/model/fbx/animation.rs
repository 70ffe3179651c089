//! Clips. FBX keys Euler angles and pivots in layers, so ufbx bakes each stack to straight lines.

use std::sync::Arc;

use foldhash::HashMap;
use ufbx::BakeOpts;
use wigeon_core::Result;

use super::mesh::blend_channels;
use super::{Reader, allocator, explain, quat, vec3};
use crate::processors::model::import::{Clip, Interpolation, Track, Values};

impl Reader<'_> {
    pub(super) fn read_clips(&mut self, file_size: usize) -> Result {
        // By the element of a blend channel: the nodes that it shapes, and which target it is there.
        let mut morphs: HashMap<u32, Vec<(usize, usize)>> = HashMap::default();
        for node in &self.scene.nodes {
            let Some((position, mesh)) = self.position(node).zip(node.mesh.as_deref()) else { continue };
            for (morph, channel) in blend_channels(mesh).enumerate() {
                morphs.entry(channel.element.element_id).or_default().push((position, morph));
            }
        }

        for stack in &self.scene.anim_stacks {
            let name = stack.element.name.to_string();
            let options = BakeOpts {
                temp_allocator: allocator(file_size),
                result_allocator: allocator(file_size),
                trim_start_time: true,
                ..BakeOpts::default()
            };
            let baked = ufbx::bake_anim(self.scene, &stack.anim, options);
            let baked = baked.map_err(|error| explain(&error).about(format_args!("clip `{name}`")))?;
            let span = Span { seconds: baked.playback_duration };

            let mut tracks = Vec::new();
            for keys in &baked.nodes {
                let Some(node) = self.positions[keys.typed_id as usize] else { continue };
                let vectors =
                    |keys: &[ufbx::BakedVec3]| keys.iter().map(|key| (key.time, vec3(key.value))).collect();
                let rotations = keys.rotation_keys.iter().map(|key| (key.time, quat(key.value))).collect();
                tracks.push(span.track(
                    node,
                    vectors(&keys.translation_keys),
                    |a, b, t| a.lerp(b, t),
                    Values::Positions,
                ));
                tracks.push(span.track(node, rotations, |a, b, t| a.slerp(b, t), Values::Rotations));
                tracks.push(span.track(
                    node,
                    vectors(&keys.scale_keys),
                    |a, b, t| a.lerp(b, t),
                    Values::Scales,
                ));
            }
            for element in &baked.elements {
                let Some(percent) = element.props.iter().find(|prop| prop.name == "DeformPercent") else {
                    continue;
                };
                for &(node, morph) in morphs.get(&element.element_id).into_iter().flatten() {
                    let keys =
                        percent.keys.iter().map(|key| (key.time, key.value.x as f32 / 100.0)).collect();
                    tracks.push(span.track(
                        node,
                        keys,
                        |a, b, t| a + (b - a) * t,
                        |weights| Values::Weights { morph, weights },
                    ));
                }
            }
            // Maya and 3ds Max write an empty stack into every file.
            if !tracks.is_empty() {
                self.import.clips.push(Clip { name, seconds: span.seconds.max(0.0) as f32, tracks });
            }
        }
        Ok(())
    }
}

/// The time from 0 that a stack plays for. Several stacks are often cut from the same curves.
struct Span {
    seconds: f64,
}

impl Span {
    /// A track of the keys in the span, and of the values at its ends where keys lie beyond those.
    fn track<T: Copy>(
        &self,
        node: usize,
        keys: Vec<(f64, T)>,
        mix: impl Fn(T, T, f32) -> T,
        wrap: impl FnOnce(Vec<T>) -> Values,
    ) -> Track {
        let end = if self.seconds > 0.0 { self.seconds } else { f64::INFINITY };
        let key_at = |time: f64| {
            let after = keys.partition_point(|key| key.0 <= time);
            let ((from, a), (to, b)) = (keys[after.saturating_sub(1)], keys[after.min(keys.len() - 1)]);
            (time, if to > from { mix(a, b, ((time - from) / (to - from)) as f32) } else { a })
        };
        let first = keys.first().filter(|key| key.0 <= 0.0).map(|_| key_at(0.0));
        let last = keys.last().filter(|key| key.0 >= end).map(|_| key_at(end));
        let inside = keys.iter().copied().filter(|key| 0.0 < key.0 && key.0 < end);
        let (times, values): (Vec<f32>, Vec<T>) =
            first.into_iter().chain(inside).chain(last).map(|(time, value)| (time as f32, value)).unzip();
        Track { node, interpolation: Interpolation::Linear, times: Arc::from(times), values: wrap(values) }
    }
}
