//! Clips.

use std::sync::Arc;

use wigeon_core::{Error, Result};

use super::json::Json;
use super::{Reader, about};
use crate::processors::model::import::{Clip, Interpolation, Track, Values};

impl Reader<'_> {
    pub(super) fn read_clips(&mut self) -> Result {
        for json in self.root.get("animations").items()? {
            let mut clip = Clip { name: json.name(), ..Clip::default() };
            for channel in json.get("channels").items()? {
                let tracks = self.tracks(&channel, &json.get("samplers"));
                clip.tracks.extend(tracks.map_err(|error| about("clip", &json, error))?);
            }
            self.import.clips.push(clip);
        }
        Ok(())
    }

    /// One track, or one for each morph target, or none if the channel is about nothing in the scene.
    fn tracks(&self, channel: &Json, samplers: &Json) -> Result<Vec<Track>> {
        let target = channel.get("target");
        let Some(node) = target.get("node").index("nodes")?.and_then(|node| self.positions[node]) else {
            return Ok(Vec::new());
        };
        let sampler = samplers.item(channel.get("sampler").required(|it| it.index_in(samplers))?);
        let way = sampler.get("interpolation");
        let (interpolation, values_a_key) = match way.text()?.unwrap_or("LINEAR") {
            "STEP" => (Interpolation::Step, 1),
            "LINEAR" => (Interpolation::Linear, 1),
            "CUBICSPLINE" => (Interpolation::Cubic, 3),
            other => {
                return Err(way.blame(Error::unknown(
                    "interpolation",
                    other,
                    ["STEP", "LINEAR", "CUBICSPLINE"],
                )));
            }
        };
        let (input, output) = (sampler.get("input"), sampler.get("output"));
        input.required(Json::whole).and(output.required(Json::whole))?;
        let times: Arc<[f32]> = self.buffers.floats(&input, None)?.into();
        let count = times.len() * values_a_key;

        let values = match target.get("path").required(Json::text)? {
            "translation" => vec![Values::Positions(self.buffers.floats(&output, Some(count))?)],
            "rotation" => vec![Values::Rotations(self.buffers.floats(&output, Some(count))?)],
            "scale" => vec![Values::Scales(self.buffers.floats(&output, Some(count))?)],
            "weights" => {
                let instance = self.import.nodes[node].instance.as_ref();
                let morphs = instance.map_or(0, |instance| self.import.meshes[instance.mesh].morphs.len());
                let all: Vec<f32> = self.buffers.floats(&output, (morphs > 0).then_some(count * morphs))?;
                let weights = |morph| all.iter().copied().skip(morph).step_by(morphs).collect();
                (0..morphs).map(|morph| Values::Weights { morph, weights: weights(morph) }).collect()
            }
            _ => Vec::new(),
        };
        Ok(values
            .into_iter()
            .map(|values| Track { node, interpolation, times: times.clone(), values })
            .collect())
    }
}
