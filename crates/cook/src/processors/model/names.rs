//! Names that a new export leaves as they were.
//!
//! No part is named by its place in the file, since then a reference would quietly reach another
//! part once one is inserted ahead of it. Namesakes are told apart by what uses them or by what they hold.

use foldhash::{HashMap, HashSet};
use wigeon_assets::AssetPath;
use wigeon_scene::Scene;
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use super::import::{Clip, Import, NamedMesh, Values};

/// The part that holds a model's skeleton.
pub(super) const SKELETON_PART: &str = "skeleton";
/// In bytes. A part's path must also hold its file's, and one more name.
const LONGEST_NAME: usize = 120;

/// `name` as a part's name and an entity's id can have it. It may be empty.
fn plain(name: &str) -> String {
    let name = name.trim();
    let name = name[..name.floor_char_boundary(LONGEST_NAME)]
        .replace(|letter: char| letter.is_control() || "/\\#".contains(letter), "_");
    // Two spellings of one accent must be seen to be one name.
    AssetPath::new(&format!("#{name}")).map_or(name, |path| path.as_str()[1..].into())
}

/// A different name for each item: its own, or if that is shared, with the first of its hints that
/// tells it apart. What no hint tells apart is numbered.
pub(super) fn unique<const N: usize>(items: Vec<(String, [String; N])>, reserved: &[&str]) -> Vec<String> {
    let own: Vec<String> = items.iter().map(|(name, _)| plain(name)).collect();
    let mut names = own.clone();
    for hint in 0..N {
        let mut counts: HashMap<String, usize> = reserved.iter().map(|&name| (name.into(), 1)).collect();
        names.iter().for_each(|name| *counts.entry(name.clone()).or_default() += 1);
        for ((name, own), (_, hints)) in names.iter_mut().zip(&own).zip(&items) {
            let hint = plain(&hints[hint]);
            if counts[name.as_str()] > 1 && !hint.is_empty() && hint != *own {
                *name = format!("{own}.{hint}");
            }
        }
    }
    let mut taken: HashSet<String> = names.iter().cloned().collect();
    let mut numbers: HashMap<String, usize> = reserved.iter().map(|&name| (name.into(), 1)).collect();
    for name in &mut names {
        let number = numbers.entry(name.clone()).or_default();
        *number += 1;
        if *number > 1 {
            while !taken.insert(format!("{name}.{number}")) {
                *number += 1;
            }
            *name = format!("{name}.{number}");
        }
    }
    names
}

fn short(hash: u64) -> String {
    format!("{:06x}", hash >> 40)
}

/// The first of `names` that says anything.
fn first_of<const N: usize>(names: [&str; N]) -> String {
    names.into_iter().find(|name| !name.trim().is_empty()).unwrap_or_default().into()
}

/// For each of `count` things, the first by name of those that use it.
fn users<'a>(count: usize, uses: impl Iterator<Item = (usize, &'a str)>) -> Vec<String> {
    let mut users = vec![""; count];
    for (used, name) in uses.filter(|(_, name)| !name.is_empty()) {
        if users[used].is_empty() || name < users[used] {
            users[used] = name;
        }
    }
    users.into_iter().map(String::from).collect()
}

fn mesh_users(import: &Import) -> Vec<String> {
    let uses = import.instances().map(|(node, instance)| (instance.mesh, import.nodes[node].name.as_str()));
    users(import.meshes.len(), uses)
}

fn mesh_hash(import: &Import, mesh: &NamedMesh) -> String {
    let hashes: Vec<u128> = mesh.surfaces.iter().map(|it| import.geometries[it.geometry].hash).collect();
    short(xxh3_64(bytemuck::cast_slice(&hashes)))
}

/// Gives each node a name of its own, and each mesh some name.
pub(super) fn name_nodes(import: &mut Import) {
    for (at, user) in mesh_users(import).into_iter().enumerate() {
        let mesh = &import.meshes[at];
        import.meshes[at].name = first_of([&mesh.name, &user, &format!("mesh-{}", mesh_hash(import, mesh))]);
    }
    let nodes = import.nodes.iter().map(|node| {
        let mesh = node.instance.as_ref().map_or("", |instance| &import.meshes[instance.mesh].name);
        let parent = node.parent.map(|parent| import.nodes[parent].name.clone());
        (first_of([&node.name, mesh, "node"]), [parent.unwrap_or_default()])
    });
    let names = unique(nodes.collect(), &[]);
    import.nodes.iter_mut().zip(names).for_each(|(node, name)| node.name = name);
}

/// Gives clips, meshes, materials and morph targets names of their own.
pub(super) fn name_parts(import: &mut Import) {
    let reserved = [Scene::PREFAB_PART, SKELETON_PART];
    let clips = import.clips.iter().map(|clip| {
        let (targets, keys) = clip_hashes(import, clip);
        (first_of([&clip.name, &format!("clip-{targets}")]), [keys])
    });
    let clips = unique(clips.collect(), &reserved);

    // A clip keeps a name that a mesh has too, since scripts play clips by name.
    let reserved: Vec<&str> = clips.iter().map(String::as_str).chain(reserved).collect();
    let is_reserved: HashSet<&str> = reserved.iter().copied().collect();
    let meshes = import.meshes.iter().zip(mesh_users(import)).map(|(mesh, user)| {
        let name = match mesh.variant_of {
            Some(original) if import.meshes[original].name == mesh.name => format!("{}.{user}", mesh.name),
            _ if is_reserved.contains(plain(&mesh.name).as_str()) => format!("{}.model", mesh.name),
            _ => mesh.name.clone(),
        };
        (name, [user, mesh_hash(import, mesh)])
    });
    let meshes = unique(meshes.collect(), &reserved);

    let uses = import.meshes.iter().zip(&meshes).flat_map(|(mesh, name)| {
        mesh.surfaces.iter().filter_map(move |surface| Some((surface.material?, name.as_str())))
    });
    let materials = import.materials.iter().zip(users(import.materials.len(), uses));
    let materials = materials.map(|(material, user)| (first_of([&material.name, &user, "unnamed"]), [user]));
    let materials = unique(materials.collect(), &[]);

    import.clips.iter_mut().zip(clips).for_each(|(clip, name)| clip.name = name);
    import.materials.iter_mut().zip(materials).for_each(|(material, name)| material.name = name);
    for (mesh, name) in import.meshes.iter_mut().zip(meshes) {
        let morphs =
            mesh.morphs.iter().enumerate().map(|(at, (name, _))| (first_of([name, &at.to_string()]), []));
        let morphs = unique(morphs.collect(), &[]);
        mesh.morphs.iter_mut().zip(morphs).for_each(|(morph, name)| morph.0 = name);
        mesh.name = name;
    }
}

/// Of the nodes that a clip moves, which survives an edit to its keys, and of those keys.
fn clip_hashes(import: &Import, clip: &Clip) -> (String, String) {
    let (mut targets, mut keys) = (Xxh3Default::new(), Xxh3Default::new());
    for track in &clip.tracks {
        targets.update(import.nodes[track.node].name.as_bytes());
        keys.update(bytemuck::cast_slice(&track.times));
        keys.update(match &track.values {
            Values::Positions(values) | Values::Scales(values) => bytemuck::cast_slice(values),
            Values::Rotations(values) => bytemuck::cast_slice(values),
            Values::Weights { weights, .. } => bytemuck::cast_slice(weights),
        });
    }
    (short(targets.digest()), short(keys.digest()))
}
