//! A model as a scene: an entity for each node, whose id is the node's name.
//!
//! A model that has clips or skins is one entity, since an animator poses a whole model. Only its
//! markers, cameras, lights and colliders get entities of their own.

use wigeon_assets::{AssetPath, Cooked};
use wigeon_core::data::{Value, to_json_line};
use wigeon_core::math::{Affine, Mat3, Vec3};
use wigeon_core::reflect::{NoLinks, to_sparse_value, to_value};
use wigeon_core::{Color, Result};
use wigeon_model::{LocalPose, Model};
use wigeon_scene::{Entry, FORMAT, Files, Library, Registry, Severity, Transform};

use super::import::{Beam, Fixture, FixtureKind, Import, Instance, Lens, Node};
use super::{Colliders, ModelSettings, broken, names};
use crate::Context;

/// The id of the entity that shows the whole of an animated model.
const WHOLE: &str = "model";

/// The prefab as a scene file.
pub(super) fn text(import: &Import, settings: &ModelSettings, path: &AssetPath) -> Vec<u8> {
    let writer = Writer { import, settings, path };
    let entries =
        if import.clips.is_empty() && import.skins.is_empty() { writer.tree() } else { writer.whole() };
    let entities = Value::list(entries.iter().map(Entry::to_value));
    to_json_line(&Value::map([("format", FORMAT.into()), ("entities", entities)])).into_bytes()
}

/// The prefab as an asset of its own, for games to spawn.
pub(super) fn cook(import: &Import, settings: &ModelSettings, context: &Context) -> Result<Cooked> {
    let mut registry = Registry::new();
    // So that the scene knows which assets to load with it.
    registry.register::<Model>();
    let text = text(import, settings, context.path());
    let (cooked, findings) = Library::new(&registry, OwnParts).cook(context.path().as_str(), &text);
    cooked.ok_or_else(|| {
        let fatal = findings.iter().find(|finding| finding.severity == Severity::Fatal);
        broken(fatal.map_or("its prefab cannot be made", |finding| finding.error.cause()))
    })
}

/// A model's prefab names only that model's parts.
struct OwnParts;

impl Files for OwnParts {
    fn read(&mut self, path: &AssetPath) -> Result<Vec<u8>> {
        unreachable!("a model's prefab places no other, such as {path}")
    }

    fn resolve(&mut self, path: &AssetPath) -> Result<AssetPath> {
        Ok(path.clone())
    }
}

struct Writer<'a> {
    import: &'a Import,
    settings: &'a ModelSettings,
    path: &'a AssetPath,
}

impl Writer<'_> {
    fn tree(&self) -> Vec<Entry> {
        let (nodes, mut entries) = (&self.import.nodes, Vec::new());
        for (node, is_parent) in nodes.iter().zip(self.import.parents()) {
            let mut entry =
                Entry { parent: node.parent.map(|it| nodes[it].name.clone()), ..Entry::new(&node.name) };
            if let Some(instance) = node.instance.as_ref().filter(|instance| !instance.is_collider) {
                let morphs = self.import.meshes[instance.mesh].morphs.iter().zip(&instance.weights);
                let morphs = Value::map(morphs.map(|((name, _), &weight)| (name, weight.into())));
                let morphs = (!instance.weights.is_empty()).then_some(("morphs", morphs));
                let fields = [("source", self.source(instance))].into_iter().chain(morphs);
                entry.components.insert("Model".into(), Value::map(fields));
            }
            entry.components.extend(self.collider(node));
            entries.extend(furnished(entry, node, node.rest, !is_parent && node.instance.is_none()));
        }
        entries
    }

    fn whole(&self) -> Vec<Entry> {
        let Import { nodes, skins, .. } = self.import;
        let ids = names::unique(nodes.iter().map(|node| (node.name.clone(), [])).collect(), &[WHOLE]);
        let (placed, moves) = (self.import.model_space(), self.import.moving_nodes());
        // The tips that exporters add to bones are not markers.
        let mut is_structure = self.import.parents();
        skins.iter().flat_map(|skin| &skin.joints).for_each(|&(joint, _)| is_structure[joint] = true);

        let mut entries = vec![Entry::new(WHOLE)];
        entries[0].components.insert("Model".into(), Value::map([("source", self.path.as_str().into())]));
        for (at, (node, id)) in nodes.iter().zip(ids).enumerate() {
            let is_marker =
                !is_structure[at] && node.instance.is_none() && !node.name.to_lowercase().ends_with("_end");
            let collider = self.collider(node);
            if !is_marker && collider.is_none() && node.fixtures.is_empty() {
                continue;
            }
            let mut entry = Entry { parent: Some(WHOLE.into()), ..Entry::new(id) };
            let is_bare = collider.is_none() && !moves[at];
            entry.components.extend(collider);
            if moves[at] {
                entry
                    .components
                    .insert("Attachment".into(), Value::map([("bone", node.name.as_str().into())]));
            }
            entries.extend(furnished(entry, node, placed[at].into(), is_bare));
        }
        entries
    }

    fn source(&self, instance: &Instance) -> Value {
        format!("{}#{}", self.path, self.import.meshes[instance.mesh].name).into()
    }

    /// A skin bends, so no collider would follow it.
    fn collider(&self, node: &Node) -> Option<(String, Value)> {
        let is_solid = |it: &&Instance| it.skin.is_none() && !self.import.meshes[it.mesh].surfaces.is_empty();
        let instance = node.instance.as_ref().filter(is_solid)?;
        let convex = match self.settings.colliders {
            _ if instance.is_collider => true,
            Colliders::None => return None,
            Colliders::Mesh => false,
            Colliders::ConvexHull => true,
        };
        let shape = Value::map([("source", self.source(instance)), ("convex", convex.into())]);
        Some(("Collider3d".into(), Value::map([("shape", Value::map([("model", shape)]))])))
    }
}

/// A node's entry at `pose`, with its cameras and lights. Those look along -Z, and a camera is switched
/// off, so each gets an entity of its own unless the node `is_bare` of all else.
fn furnished(mut entry: Entry, node: &Node, pose: LocalPose, is_bare: bool) -> Vec<Entry> {
    if let ([only], true) = (&node.fixtures[..], is_bare) {
        fit(&mut entry, only, pose);
        return vec![entry];
    }
    place(&mut entry, pose);
    let child = |fixture: &Fixture| {
        let name = if matches!(fixture.kind, FixtureKind::Camera { .. }) { "camera" } else { "light" };
        let mut child =
            Entry { parent: Some(entry.id.clone()), ..Entry::new(format!("{}#{name}", entry.id)) };
        fit(&mut child, fixture, LocalPose::IDENTITY);
        child
    };
    let children: Vec<Entry> = node.fixtures.iter().map(child).collect();
    [entry].into_iter().chain(children).collect()
}

fn place(entry: &mut Entry, LocalPose { position, rotation, scale }: LocalPose) {
    let transform = Transform { position, rotation, scale };
    if transform != Transform::IDENTITY {
        entry.components.insert("Transform".into(), to_sparse_value(&transform, &NoLinks));
    }
}

fn fit(entry: &mut Entry, &Fixture { kind, forward, up }: &Fixture, pose: LocalPose) {
    let aim = Affine::from_linear(Mat3::from_cols(forward.cross(up), up, -forward), Vec3::ZERO).to_parts().1;
    let rotation = pose.rotation * aim;
    place(entry, LocalPose { rotation, scale: Vec3::ONE, ..pose });
    // A value that the component would refuse is brought into range, since a scene cannot mend it.
    let within = |value: f32, least: f32, most: f32| Value::from(value.max(least).min(most));
    let length = |metres: f32| within(metres, 1e-3, 1e9);
    let mut fields = Vec::new();
    let component = match kind {
        FixtureKind::Camera { lens, near, far } => {
            // Or it would draw over the game's own.
            entry.enabled = false;
            fields.extend(match lens {
                Lens::Perspective { fov_degrees } => {
                    [("projection", "perspective".into()), ("fov", within(fov_degrees, 0.1, 179.0))]
                }
                Lens::Orthographic { height } => {
                    [("projection", "orthographic".into()), ("height", length(height))]
                }
            });
            fields.push(("near", length(near)));
            fields.extend(far.map(|far| ("far", length(far))));
            "Camera"
        }
        FixtureKind::Light { beam, color, intensity, range } => {
            /// Where a light of intensity 1 has become too dim to miss.
            const USUAL_RANGE: f32 = 15.0;
            let intensity = intensity / beam.unit();
            let color = Color::from_srgb8(color.to_srgb8());
            fields
                .extend([("color", to_value(&color, &NoLinks)), ("intensity", within(intensity, 0.0, 1e9))]);
            let reach = [
                ("range", length(range.unwrap_or(USUAL_RANGE * intensity.sqrt()))),
                ("shadows", false.into()),
            ];
            match beam {
                Beam::Directional => fields.push(("kind", "directional".into())),
                Beam::Point => fields.extend([("kind", "point".into())].into_iter().chain(reach)),
                Beam::Spot { inner, outer } => {
                    fields.extend([("kind", "spot".into())].into_iter().chain(reach));
                    fields.extend([
                        ("angle", within(outer * 2.0, 1.0, 160.0)),
                        ("softness", within(1.0 - inner / outer, 0.0, 1.0)),
                    ]);
                }
            }
            "Light"
        }
    };
    entry.components.insert(component.into(), Value::map(fields));
}
