//! The triangles that a mesh is baked from.

use std::ops::Range;

use foldhash::HashMap;
use wigeon_assets::AssetPath;
use wigeon_core::math::Vec3;
use wigeon_core::{Error, Result};
use wigeon_model::Primitive;

use super::colliders::Placed;
use crate::Context;
use crate::processors::model::{self, Surface};

const MAX_TRIANGLES: usize = 4_000_000;

/// The surfaces of all colliders, in the world.
#[derive(Default)]
pub(super) struct Ground {
    pub(super) triangles: Vec<[Vec3; 3]>,
    /// The runs of triangles that each enclose a convex solid.
    pub(super) solids: Vec<Range<usize>>,
}

impl Ground {
    pub(super) fn of(colliders: &[Placed], context: &mut Context) -> Result<Self> {
        let (mut ground, mut models) = (Self::default(), Models::default());
        for Placed { id, shape, pose } in colliders {
            let surface = shape.surface(|source| models.surface(source, context));
            let (triangles, is_solid) =
                surface.map_err(|error| error.about(format_args!("entity `{id}`")))?;
            let first = ground.triangles.len();
            if first + triangles.len() > MAX_TRIANGLES {
                let cause = format!("its static colliders have more than {MAX_TRIANGLES} triangles");
                return Err(Error::new(cause).with_fix("give them simpler shapes, or `ignore` a layer"));
            }
            ground.triangles.extend(triangles.iter().map(|it| it.map(|point| pose.transform_point(point))));
            ground.solids.extend(is_solid.then_some(first..ground.triangles.len()));
        }
        Ok(ground)
    }
}

/// The models that have been read, and each of their meshes.
#[derive(Default)]
struct Models(HashMap<AssetPath, Surface>);

impl Models {
    fn surface(&mut self, source: &AssetPath, context: &mut Context) -> Result<Surface> {
        if let Some(primitive) = Primitive::ALL.into_iter().find(|it| it.path() == source.as_str()) {
            let mesh = primitive.mesh();
            return Ok((mesh.vertices().iter().map(|it| it.position).collect(), mesh.triangles().collect()));
        }
        let file = source.whole();
        if !self.0.contains_key(&file) {
            self.0.extend(model::surfaces(&file, context)?);
        }
        let unknown =
            || Error::new(format!("there is no `{source}`")).with_fix("name a model or one of its meshes");
        self.0.get(source).cloned().ok_or_else(unknown)
    }
}
