//! The tree of one scene, with its skins, cameras and lights.

use std::f32::consts::FRAC_PI_4;

use wigeon_core::math::{Affine, Mat3, Mat4, Quat, Vec3};
use wigeon_core::{Color, Error, Result};
use wigeon_model::LocalPose;

use super::json::Json;
use super::{Reader, about};
use crate::processors::model::import::{Beam, Fixture, FixtureKind, Instance, Lens, MAX_NODES, Node, Skin};
use crate::processors::model::too_large;

/// Blender's exporter multiplies by this from 3.4 on, where other files suit an exposure of 1.
const BLENDER_LUMENS_PER_WATT: f32 = 683.0;

impl Reader<'_> {
    pub(super) fn read_nodes(&mut self, scene: Option<u32>) -> Result {
        let nodes = self.root.get("nodes").items()?;
        if nodes.len() > MAX_NODES {
            return Err(too_large(MAX_NODES, "nodes"));
        }
        let tree = Tree::of(&nodes)?;
        self.positions = vec![None; nodes.len()];
        let mut skins = Vec::new();
        for root in self.roots(scene, &tree)? {
            self.add_tree(root, &nodes, &tree, Some(&mut skins))?;
        }

        // A skin that no mesh has is kept if it is whole, as in a file of animations.
        let mut positions = Vec::new();
        for (index, skin) in self.root.get("skins").items()?.iter().enumerate() {
            let joints = skin.get("joints").items()?;
            let joints =
                joints.iter().map(|it| it.required(|it| it.index("nodes"))).collect::<Result<Vec<_>>>()?;
            if skins.contains(&index) {
                joints.iter().try_for_each(|&joint| self.add_tree(tree.roots[joint], &nodes, &tree, None))?;
            }
            let joints: Option<Vec<usize>> = joints.iter().map(|&joint| self.positions[joint]).collect();
            positions.push(self.import.skins.len());
            if let Some(joints) = joints {
                let read = self.skin(skin, joints).map_err(|error| about("skin", skin, error))?;
                self.import.skins.push(read);
            }
        }
        let instances = self.import.nodes.iter_mut().filter_map(|node| node.instance.as_mut());
        instances.for_each(|instance| instance.skin = instance.skin.map(|skin| positions[skin]));
        Ok(())
    }

    /// With no scene, every tree in the file.
    fn roots(&self, wanted: Option<u32>, tree: &Tree) -> Result<Vec<usize>> {
        let scenes = self.root.get("scenes");
        let scene = match wanted.map(|wanted| scenes.item(wanted as usize)) {
            Some(scene) if !scene.exists() => {
                let cause =
                    format!("`scene` asks for {}, and the file has {}", scene.path, scenes.items()?.len());
                return Err(Error::new(cause).with_fix("count them from 0"));
            }
            Some(scene) => scene,
            None => scenes.item(self.root.get("scene").index("scenes")?.unwrap_or(0)),
        };
        if !scene.exists() {
            return Ok(tree.roots.clone());
        }
        let root_of = |node: &Json| Ok(tree.roots[node.required(|it| it.index("nodes"))?]);
        scene.get("nodes").items()?.iter().map(root_of).collect()
    }

    /// Adds a tree once, and notes the skins that it uses. Without `skins`, it is wanted only for its joints.
    fn add_tree(
        &mut self,
        root: usize,
        nodes: &[Json],
        tree: &Tree,
        mut skins: Option<&mut Vec<usize>>,
    ) -> Result {
        let mut pending = if self.positions[root].is_none() { vec![(root, None)] } else { Vec::new() };
        while let Some((index, parent)) = pending.pop() {
            let (json, position) = (&nodes[index], self.import.nodes.len());
            let mut node = Node { parent, ..self.node(json).map_err(|error| about("node", json, error))? };
            if node.name.is_empty() && node.instance.is_none() {
                node.name = format!("node{index}");
            }
            if matrix(json)?.is_some_and(|matrix| matrix.has_shear()) {
                let warning =
                    Error::new("its matrix shears, which glTF forbids, so its shape is only approximate")
                        .with_fix("apply its transform before exporting");
                self.warnings.push(about("node", json, json.get("matrix").blame(warning)));
            }
            match &mut skins {
                Some(skins) => skins
                    .extend(node.instance.as_ref().and_then(|it| it.skin).filter(|it| !skins.contains(it))),
                None => (node.instance, node.fixtures) = Default::default(),
            }
            self.import.nodes.push(node);
            self.positions[index] = Some(position);
            self.spread_copies(json, position).map_err(|error| about("node", json, error))?;
            pending.extend(tree.children[index].iter().rev().map(|&child| (child, Some(position))));
        }
        Ok(())
    }

    /// Hands a node's mesh to a child for each copy of it, if the file lists any.
    fn spread_copies(&mut self, json: &Json, parent: usize) -> Result {
        let lists = json.extension("EXT_mesh_gpu_instancing").get("attributes");
        let positions: Vec<Vec3> = self.buffers.floats(&lists.get("TRANSLATION"), None)?;
        let rotations: Vec<Quat> = self.buffers.floats(&lists.get("ROTATION"), None)?;
        let scales: Vec<Vec3> = self.buffers.floats(&lists.get("SCALE"), None)?;
        let (count, nodes) = (positions.len().max(rotations.len()).max(scales.len()), &mut self.import.nodes);
        if nodes.len() + count > MAX_NODES {
            return Err(too_large(MAX_NODES, "nodes"));
        }
        let Some(instance) = nodes[parent].instance.take_if(|_| count > 0) else { return Ok(()) };
        nodes.extend((0..count).map(|at| {
            let rest = LocalPose {
                position: positions.get(at).copied().unwrap_or_default(),
                rotation: unit(rotations.get(at).copied().unwrap_or_default()),
                scale: scales.get(at).copied().unwrap_or(Vec3::ONE),
            };
            Node { parent: Some(parent), rest, instance: Some(instance.clone()), ..Node::default() }
        }));
        Ok(())
    }

    fn node(&self, json: &Json) -> Result<Node> {
        let rest = if let Some(matrix) = matrix(json)? {
            matrix.into()
        } else {
            LocalPose {
                position: json.get("translation").numbers_or([0.0; 3])?.into(),
                rotation: unit(Quat::from_array(json.get("rotation").numbers_or([0.0; 4])?)),
                scale: json.get("scale").numbers_or([1.0; 3])?.into(),
            }
        };
        let (skin, weights) = (json.get("skin").index("skins")?, json.get("weights").number_list()?);
        let instance = json.get("mesh").index("meshes")?.map(|mesh| Instance {
            mesh,
            skin,
            weights,
            is_collider: false,
        });

        let lights = self.root.extension("KHR_lights_punctual").get("lights");
        let light = json.extension("KHR_lights_punctual").get("light").index_in(&lights)?;
        let light = light.map(|index| self.light(&lights.item(index))).transpose()?;
        let camera = json.get("camera").follow("cameras")?.as_ref().map(camera).transpose()?;
        let fixtures =
            camera.into_iter().chain(light).map(|kind| Fixture { kind, forward: Vec3::NEG_Z, up: Vec3::Y });
        Ok(Node { name: json.name(), parent: None, rest, instance, fixtures: fixtures.collect() })
    }

    fn skin(&self, json: &Json, joints: Vec<usize>) -> Result<Skin> {
        let reference = json.get("inverseBindMatrices");
        let mut matrices: Vec<Mat4> = self.buffers.floats(&reference, None)?;
        if reference.exists() && matrices.len() < joints.len() {
            return Err(reference.fault(format_args!(
                "it has {} for {} joints",
                matrices.len(),
                joints.len()
            )));
        }
        matrices.resize(joints.len(), Mat4::IDENTITY);
        Ok(Skin { joints: joints.into_iter().zip(matrices.into_iter().map(affine)).collect() })
    }

    fn light(&self, json: &Json) -> Result<FixtureKind> {
        let (kind, spot) = (json.get("type"), json.get("spot"));
        let beam = match kind.required(Json::text)? {
            "directional" => Beam::Directional,
            "point" => Beam::Point,
            "spot" => Beam::Spot {
                inner: spot.get("innerConeAngle").number_or(0.0)?.to_degrees(),
                outer: spot.get("outerConeAngle").number_or(FRAC_PI_4)?.to_degrees(),
            },
            other => {
                return Err(kind.blame(Error::unknown("light", other, ["directional", "point", "spot"])));
            }
        };
        let generator = self.root.get("asset").get("generator").value.as_str().unwrap_or_default();
        let version = generator.strip_prefix("Khronos glTF Blender I/O v").unwrap_or_default().split('.');
        let is_in_lumens = version.map_while(|number| number.parse::<u32>().ok()).ge([3, 4]);
        let intensity =
            json.get("intensity").number_or(1.0)? / if is_in_lumens { BLENDER_LUMENS_PER_WATT } else { 1.0 };
        let [red, green, blue] = json.get("color").numbers_or([1.0; 3])?;
        Ok(FixtureKind::Light {
            beam,
            color: Color::linear(red, green, blue, 1.0),
            intensity,
            range: json.get("range").number()?,
        })
    }
}

fn camera(json: &Json) -> Result<FixtureKind> {
    let is_perspective = json.get("type").text()? != Some("orthographic");
    let json = json.get(if is_perspective { "perspective" } else { "orthographic" });
    let lens = if is_perspective {
        Lens::Perspective { fov_degrees: json.get("yfov").required(Json::number)?.to_degrees() }
    } else {
        Lens::Orthographic { height: 2.0 * json.get("ymag").required(Json::number)?.abs() }
    };
    Ok(FixtureKind::Camera { lens, near: json.get("znear").number_or(0.0)?, far: json.get("zfar").number()? })
}

fn unit(rotation: Quat) -> Quat {
    if rotation.length_squared().is_normal() { rotation.normalize() } else { Quat::IDENTITY }
}

/// A node's pose, if it is written that way.
fn matrix(node: &Json) -> Result<Option<Affine>> {
    let json = node.get("matrix");
    let numbers = json.exists().then(|| json.numbers_or([0.0; 16])).transpose()?;
    Ok(numbers.map(|numbers| affine(Mat4::from_cols_array(&numbers))))
}

fn affine(matrix: Mat4) -> Affine {
    Affine::from_linear(Mat3::from_mat4(matrix), matrix.w_axis.truncate())
}

/// How the file's nodes hang together, by their positions in it.
struct Tree {
    children: Vec<Vec<usize>>,
    /// The topmost node above each.
    roots: Vec<usize>,
}

impl Tree {
    fn of(nodes: &[Json]) -> Result<Self> {
        let (mut children, mut has_parent) = (vec![Vec::new(); nodes.len()], vec![false; nodes.len()]);
        for (parent, node) in nodes.iter().enumerate() {
            for reference in node.get("children").items()? {
                let child = reference.required(|it| it.index("nodes"))?;
                if std::mem::replace(&mut has_parent[child], true) {
                    return Err(about(
                        "node",
                        &nodes[child],
                        reference.fault("that node already has a parent"),
                    ));
                }
                children[parent].push(child);
            }
        }
        let mut roots = vec![None; nodes.len()];
        let mut pending: Vec<_> =
            (0..nodes.len()).filter(|&node| !has_parent[node]).map(|root| (root, root)).collect();
        while let Some((node, root)) = pending.pop() {
            roots[node] = Some(root);
            pending.extend(children[node].iter().map(|&child| (child, root)));
        }
        let in_ring = |node: &Json| about("node", node, node.fault("it hangs from a ring of nodes"));
        let roots = roots.into_iter().zip(nodes).map(|(root, node)| root.ok_or_else(|| in_ring(node)));
        Ok(Self { children, roots: roots.collect::<Result<_>>()? })
    }
}
