//! Applies the settings that are about a model's tree, and not about single meshes.

mod flatten;
mod select;
mod space;

use wigeon_core::Result;
use wigeon_core::math::Mat3;

pub(super) use self::space::{Basis, convert};
use super::import::Import;
use super::{ModelSettings, UpAxis};
use crate::Context;

pub(super) fn apply(import: &mut Import, settings: &ModelSettings, context: &mut Context) -> Result {
    let were_placed = placed_meshes(import);
    select::apply(import, settings, context)?;

    let size = settings.unit_size.then(|| import.bounds()).flatten().map(|it| it.size().max_element());
    let scale = settings.scale / size.filter(|size| size.is_normal()).unwrap_or(1.0);
    let axes = if settings.up_axis == UpAxis::Z { Basis::FROM_Z_UP } else { Mat3::IDENTITY };
    convert(import, Basis { axes, scale }, Basis { axes, scale });

    if settings.flatten || settings.merge {
        flatten::apply(import, settings)?;
    }
    // A mesh that no node ever had is kept: it is a part like any other.
    let are_placed = placed_meshes(import);
    let is_dropped =
        |mesh: usize| !settings.meshes || (were_placed.get(mesh) == Some(&true) && !are_placed[mesh]);
    keep_meshes(import, |mesh| !is_dropped(mesh));
    Ok(())
}

fn placed_meshes(import: &Import) -> Vec<bool> {
    let mut placed = vec![false; import.meshes.len()];
    import.instances().for_each(|(_, instance)| placed[instance.mesh] = true);
    placed
}

/// Removes the items that are not kept, and gives the new position of each that is.
fn retain<T>(items: &mut Vec<T>, keep: impl Fn(usize) -> bool) -> Vec<Option<usize>> {
    let (mut positions, mut kept) = (Vec::new(), 0..);
    items.retain(|_| {
        let position = keep(positions.len()).then(|| kept.next()).flatten();
        positions.push(position);
        position.is_some()
    });
    positions
}

/// Every mesh that a node has must be kept.
fn keep_meshes(import: &mut Import, keep: impl Fn(usize) -> bool) {
    let positions = retain(&mut import.meshes, keep);
    for mesh in &mut import.meshes {
        mesh.variant_of = mesh.variant_of.and_then(|original| positions[original]);
    }
    for instance in import.nodes.iter_mut().filter_map(|node| node.instance.as_mut()) {
        instance.mesh = positions[instance.mesh].expect("a mesh that is placed is kept");
    }
}

/// Every joint must be kept. A node whose parent goes becomes a root.
fn keep_nodes(import: &mut Import, keep: &[bool]) {
    let positions = retain(&mut import.nodes, |node| keep[node]);
    import.nodes.iter_mut().for_each(|node| node.parent = node.parent.and_then(|parent| positions[parent]));
    for (joint, _) in import.skins.iter_mut().flat_map(|skin| &mut skin.joints) {
        *joint = positions[*joint].expect("a joint is kept");
    }
    for clip in &mut import.clips {
        clip.tracks.retain_mut(|track| positions[track.node].map(|node| track.node = node).is_some());
    }
}
