//! Leaves out the parts that the settings do not want.

use globset::{Glob, GlobBuilder};
use wigeon_core::{Error, Result};

use super::{flatten, keep_nodes};
use crate::Context;
use crate::processors::model::ModelSettings;
use crate::processors::model::import::{FixtureKind, Import, Instance, Values};

pub(super) fn apply(import: &mut Import, settings: &ModelSettings, context: &mut Context) -> Result {
    let skipped = matching(import, "skip_nodes", &settings.skip_nodes, context)?;
    let chosen = matching(import, "only_nodes", &settings.only_nodes, context)?;
    let mut keep: Vec<bool> = skipped
        .iter()
        .zip(chosen)
        .map(|(skipped, chosen)| !skipped && (chosen || settings.only_nodes.is_empty()))
        .collect();

    for (node, &is_kept) in import.nodes.iter_mut().zip(&keep) {
        node.instance.take_if(|_| !is_kept || !settings.meshes);
        node.instance
            .iter_mut()
            .for_each(|it| it.is_collider = node.name.starts_with(Instance::COLLIDER_PREFIX));
        node.fixtures.retain(|fixture| match fixture.kind {
            FixtureKind::Camera { .. } => is_kept && settings.cameras,
            FixtureKind::Light { .. } => is_kept && settings.lights,
        });
    }
    if !settings.animations {
        import.clips.clear();
    }
    if !settings.materials {
        import.materials.clear();
        import.meshes.iter_mut().flat_map(|mesh| &mut mesh.surfaces).for_each(|it| it.material = None);
    }
    if !settings.morphs {
        import.change_geometries(|arrays| arrays.morphs.clear());
        import.meshes.iter_mut().for_each(|mesh| mesh.morphs.clear());
    }
    if !settings.skins {
        flatten::freeze_skins(import)?;
    }

    // What stays needs its joints, and the nodes that it hangs from.
    import.skins.iter().flat_map(|skin| &skin.joints).for_each(|&(joint, _)| keep[joint] = true);
    import.mark_ancestors(&mut keep);
    keep_nodes(import, &keep);

    let Import { clips, nodes, meshes, .. } = import;
    let morphs_at = |node: usize| nodes[node].instance.as_ref().map_or(0, |it| meshes[it.mesh].morphs.len());
    for clip in clips {
        clip.tracks
            .retain(|it| !matches!(it.values, Values::Weights { morph, .. } if morph >= morphs_at(it.node)));
    }
    Ok(())
}

/// Whether each node, or one above it, has a name that matches one of `patterns`.
fn matching(import: &Import, setting: &str, patterns: &[String], context: &mut Context) -> Result<Vec<bool>> {
    let mut marks = vec![false; import.nodes.len()];
    for pattern in patterns {
        let matcher = with_stars_alone(pattern).map_err(|error| error.about(setting))?.compile_matcher();
        let mut has_matched = false;
        for (mark, _) in marks.iter_mut().zip(&import.nodes).filter(|(_, node)| matcher.is_match(&node.name))
        {
            (*mark, has_matched) = (true, true);
        }
        if !has_matched {
            let names = import.nodes.iter().map(|node| node.name.as_str());
            context.warn(Error::unknown("node", pattern, names).about(setting));
        }
    }
    import.mark_descendants(&mut marks);
    Ok(marks)
}

/// Nodes have brackets in their names more often than patterns need them.
fn with_stars_alone(pattern: &str) -> Result<Glob> {
    let pieces: Vec<String> = pattern.split('*').map(globset::escape).collect();
    GlobBuilder::new(&pieces.join("*")).backslash_escape(false).build().map_err(Error::new)
}
