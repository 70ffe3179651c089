//! Meshes, with their skin weights and morph targets.

use foldhash::HashMap;
use wigeon_core::math::{Vec3, Vec4};
use wigeon_core::{Color, Error, Result};
use wigeon_model::{Influence, Mesh, MeshBuilder, MorphTarget};

use super::json::Json;
use super::{Reader, about, accessor};
use crate::processors::model::import::{NamedMesh, Surface};

const TRIANGLES: usize = 4;
const STRIP: usize = 5;
const FAN: usize = 6;

impl Reader<'_> {
    pub(super) fn read_meshes(&mut self) -> Result {
        // Primitives that differ only in their material are read once.
        let mut known = HashMap::default();
        for mesh in self.root.get("meshes").items()? {
            let named = self.mesh(&mesh, &mut known).map_err(|error| about("mesh", &mesh, error))?;
            self.import.meshes.push(named);
        }
        Ok(())
    }

    fn mesh(&mut self, mesh: &Json, known: &mut HashMap<[String; 4], usize>) -> Result<NamedMesh> {
        let primitives = mesh.get("primitives").items()?;
        let mut morph_count = 0;
        for primitive in &primitives {
            morph_count = morph_count.max(primitive.get("targets").items()?.len());
        }
        let (names, weights) = (mesh.get("extras").get("targetNames"), mesh.get("weights").number_list()?);
        let morph = |at: usize| {
            (
                names.item(at).value.as_str().unwrap_or_default().into(),
                weights.get(at).copied().unwrap_or(0.0),
            )
        };

        let mut surfaces = Vec::new();
        for primitive in &primitives {
            let mode = primitive.get("mode").whole()?.unwrap_or(TRIANGLES);
            if mode < TRIANGLES || !primitive.get("attributes").get("POSITION").exists() {
                let warning =
                    Error::new("it has no triangles, so it is left out").with_fix("export only faces");
                self.warnings.push(about("mesh", mesh, primitive.blame(warning)));
                continue;
            }
            let key =
                ["attributes", "indices", "mode", "targets"].map(|key| primitive.get(key).value.to_string());
            let geometry = match known.get(&key) {
                Some(&geometry) => geometry,
                None => {
                    let arrays = self.arrays(primitive, mode)?;
                    self.import.add_geometry(arrays).map_err(|error| primitive.blame(error))?
                }
            };
            known.insert(key, geometry);
            surfaces.push(Surface { geometry, material: primitive.get("material").index("materials")? });
        }
        Ok(NamedMesh {
            name: mesh.name(),
            surfaces,
            morphs: (0..morph_count).map(morph).collect(),
            variant_of: None,
        })
    }

    fn arrays(&mut self, primitive: &Json, mode: usize) -> Result<MeshBuilder> {
        let (attributes, targets) = (primitive.get("attributes"), primitive.get("targets").items()?);
        let positions: Vec<Vec3> = self.buffers.floats(&attributes.get("POSITION"), None)?;
        let count = Some(positions.len());
        self.import
            .reserve_vertices(positions.len().saturating_mul(1 + targets.len().min(Mesh::MAX_MORPHS)))?;

        let normals: Vec<Vec3> = self.buffers.floats(&attributes.get("NORMAL"), count)?;
        let morph = |target: &Json| {
            let mut turns: Vec<Vec3> = self.buffers.floats(&target.get("NORMAL"), count)?;
            // A target without normals leaves the mesh's own as they are.
            turns.resize(normals.len(), Vec3::ZERO);
            Ok(MorphTarget {
                positions: self.buffers.floats(&target.get("POSITION"), count)?,
                normals: turns,
            })
        };
        let morphs = targets.iter().take(Mesh::MAX_MORPHS + 1).map(morph).collect::<Result<_>>()?;
        Ok(MeshBuilder {
            indices: self.triangles(primitive, mode, positions.len())?,
            tangents: self.buffers.floats(&attributes.get("TANGENT"), count)?,
            uvs: self.buffers.floats(&attributes.get("TEXCOORD_0"), count)?,
            second_uvs: self.buffers.floats(&attributes.get("TEXCOORD_1"), count)?,
            colors: self.colors(&attributes.get("COLOR_0"), count)?,
            influences: self.influences(&attributes, positions.len())?,
            positions,
            normals,
            morphs,
            ..MeshBuilder::default()
        })
    }

    fn triangles(&self, primitive: &Json, mode: usize, vertex_count: usize) -> Result<Vec<u32>> {
        let listed = primitive.get("indices");
        let indices = if listed.exists() {
            self.buffers.indices(&listed, 1, None)?
        } else {
            (0..vertex_count as u32).collect()
        };
        let runs = indices.array_windows();
        Ok(match mode {
            TRIANGLES => indices,
            STRIP => runs
                .enumerate()
                .flat_map(|(at, &[a, b, c])| if at % 2 == 0 { [a, b, c] } else { [a, c, b] })
                .collect(),
            FAN => runs.flat_map(|&[_, b, c]| [b, c, indices[0]]).collect(),
            other => return Err(primitive.get("mode").fault(format_args!("{other} is no way to draw"))),
        })
    }

    fn colors(&self, reference: &Json, count: Option<usize>) -> Result<Vec<Color>> {
        match reference.follow("accessors")?.as_ref().map(accessor::width).transpose()? {
            Some(3) => {
                let colors: Vec<Vec3> = self.buffers.floats(reference, count)?;
                Ok(colors.into_iter().map(|Vec3 { x, y, z }| Color::linear(x, y, z, 1.0)).collect())
            }
            _ => self.buffers.floats(reference, count),
        }
    }

    /// A vertex without any weight follows the first joint that it names.
    fn influences(&self, attributes: &Json, count: usize) -> Result<Vec<Influence>> {
        let mut sets: Vec<(Vec<u32>, Vec<Vec4>)> = Vec::new();
        loop {
            let [joints, weights] =
                ["JOINTS", "WEIGHTS"].map(|name| attributes.get(&format!("{name}_{}", sets.len())));
            if !joints.exists() || !weights.exists() {
                break;
            }
            sets.push((
                self.buffers.indices(&joints, 4, Some(count))?,
                self.buffers.floats(&weights, Some(count))?,
            ));
        }
        let Some((first_joints, _)) = sets.first() else { return Ok(Vec::new()) };
        let narrow = |joint: u32| u16::try_from(joint).unwrap_or(u16::MAX);
        let of_vertex = |at: usize| {
            let pairs =
                sets.iter().flat_map(|(joints, weights)| joints[at * 4..].iter().zip(weights[at].to_array()));
            Influence::new(pairs.map(|(&joint, weight)| (narrow(joint), weight)))
                .unwrap_or_else(|| Influence::rigid(narrow(first_joints[at * 4])))
        };
        Ok((0..count).map(of_vertex).collect())
    }
}
