//! The binary form of a scene, which games load.
//!
//! Prefabs are expanded, and the tree and transforms are plain arrays. Other components are data
//! with names, not memory images: a program that lacks a game's types can cook its scenes, and a
//! pack survives a change to a component. Equal components are stored once.

mod encode;
mod origin;
mod record;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use bytemuck::{Pod, Zeroable};
use wigeon_assets::layout::{Array, Reader, damaged};
use wigeon_assets::{Asset, AssetKind, AssetPath, Bytes, LoadContext};
use wigeon_core::math::{Quat, Vec3};
use wigeon_core::{Error, Result};

pub(crate) use self::encode::encode;
use self::origin::Origin;
pub(crate) use self::record::Record;
use crate::Transform;
use crate::limits::{MAX_COMPONENTS, MAX_DATA_BYTES, MAX_ENTITIES};

const NO_PARENT: u32 = u32::MAX;
const DISABLED: u32 = 1;
const NAMED: u32 = 2;

/// One entity. Each `_end` closes a run that starts where the one before it ends.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct PackedRow {
    position: [f32; 3],
    rotation: [f32; 4],
    scale: [f32; 3],
    /// An earlier row, or `NO_PARENT`.
    parent: u32,
    flags: u32,
    id_end: u32,
    name_end: u32,
    uses_end: u32,
}

type IdAndName = (Arc<str>, Option<Arc<str>>);

/// One distinct component.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct PackedRecord {
    /// Its place in the list of component names.
    component: u32,
    data_end: u32,
}

/// A cooked scene: see [`World::add_scene`](crate::World::add_scene) and
/// [`World::spawn_prefab`](crate::World::spawn_prefab).
pub struct Scene {
    assets: Vec<AssetPath>,
    components: Vec<String>,
    /// Depth first.
    rows: Array<PackedRow>,
    labels: Vec<IdAndName>,
    /// The records of each row.
    uses: Array<u32>,
    records: Array<PackedRecord>,
    data: Bytes,
    data_bytes: usize,
    /// Most scenes have no reference to an entity, and never build this.
    rows_by_id: OnceLock<foldhash::HashMap<Arc<str>, usize>>,
}

impl Scene {
    /// The part that holds the prefab of a source, such as a model, whose own asset is not a scene.
    pub const PREFAB_PART: &str = "prefab";

    /// How many entities it has, with its prefabs expanded.
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// Whether it has no entities.
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// The size of all its entities' components, as they are stored.
    #[doc(hidden)]
    pub fn data_bytes(&self) -> usize {
        self.data_bytes
    }

    /// The assets that load with it, in order of path. Scenes that its components name load apart.
    pub fn assets(&self) -> &[AssetPath] {
        &self.assets
    }

    /// The names of the components that it uses, besides `Transform`.
    pub fn components(&self) -> &[String] {
        &self.components
    }

    pub(crate) fn id(&self, row: usize) -> &Arc<str> {
        &self.labels[row].0
    }

    pub(crate) fn name(&self, row: usize) -> Option<&Arc<str>> {
        self.labels[row].1.as_ref()
    }

    pub(crate) fn parent(&self, row: usize) -> Option<usize> {
        Some(self.rows[row].parent).filter(|&parent| parent != NO_PARENT).map(|parent| parent as usize)
    }

    pub(crate) fn is_enabled(&self, row: usize) -> bool {
        self.rows[row].flags & DISABLED == 0
    }

    pub(crate) fn transform(&self, row: usize) -> Transform {
        let PackedRow { position, rotation, scale, .. } = self.rows[row];
        Transform { position: position.into(), rotation: Quat::from_array(rotation), scale: scale.into() }
    }

    pub(crate) fn row_of(&self, id: &str) -> Option<usize> {
        let index = || self.labels.iter().map(|(id, _)| id.clone()).zip(0..).collect();
        self.rows_by_id.get_or_init(index).get(id).copied()
    }

    pub(crate) fn record_count(&self) -> usize {
        self.records.len()
    }

    /// The components of a row.
    pub(crate) fn records(&self, row: usize) -> impl Iterator<Item = Record<'_>> {
        self.uses[run(&self.rows, row, |row| row.uses_end)].iter().map(|&number| {
            let number = number as usize;
            let bytes = &self.data[run(&self.records, number, |record| record.data_end)];
            Record { number, component: self.records[number].component as usize, bytes }
        })
    }

    fn read(bytes: Bytes) -> Result<(Self, Origin)> {
        let mut reader = Reader::new(bytes);
        let origin = Origin::read(&mut reader)?;
        let components =
            (0..reader.count(4)?).map(|_| Ok(reader.str()?.to_owned())).collect::<Result<_>>()?;
        let (rows, uses) = (reader.array::<PackedRow>()?, reader.array::<u32>()?);
        if rows.len() as u64 > MAX_ENTITIES || uses.len() as u64 > MAX_COMPONENTS {
            return Err(damaged("it has more entities or components than a scene may"));
        }
        let labels =
            read_labels(&rows, reader.str()?).ok_or_else(|| damaged("an id or a name is out of place"))?;
        let (records, data) = (reader.array()?, reader.bytes()?);
        reader.finish()?;

        let assets = origin.assets.clone();
        let rows_by_id = OnceLock::new();
        let mut scene =
            Self { assets, components, rows, labels, uses, records, data, data_bytes: 0, rows_by_id };
        scene.validate()?;
        let length = |&record: &u32| run(&scene.records, record as usize, |record| record.data_end).len();
        scene.data_bytes = scene.uses.iter().map(length).sum();
        check_data_bytes(scene.data_bytes)?;
        Ok((scene, origin))
    }

    fn validate(&self) -> Result<()> {
        let is_sound = |(number, row): (usize, &PackedRow)| {
            let is_finite = Vec3::from(row.position).is_finite() && Vec3::from(row.scale).is_finite();
            let has_earlier_parent = row.parent == NO_PARENT || (row.parent as usize) < number;
            is_finite && Quat::from_array(row.rotation).is_normalized() && has_earlier_parent
        };
        let sound = self.rows.iter().enumerate().all(is_sound)
            && are_runs(self.rows.iter().map(|row| row.uses_end), self.uses.len())
            && are_runs(self.records.iter().map(|record| record.data_end), self.data.len())
            && self.uses.iter().all(|&record| (record as usize) < self.records.len())
            && self.records.iter().all(|record| (record.component as usize) < self.components.len());
        if sound { Ok(()) } else { Err(damaged("its entities and components do not fit together")) }
    }
}

impl Asset for Scene {
    const KIND: AssetKind = AssetKind::new("scene");
    const VERSION: u32 = 2;

    fn decode(bytes: Bytes, context: &mut LoadContext) -> Result<Self> {
        let (mut scene, origin) = Self::read(bytes)?;
        if origin.is_stale(context) {
            scene = origin.expand_again(context)?;
        }
        scene.assets.iter().for_each(|asset| context.preload(asset));
        Ok(scene)
    }
}

/// Equal components are stored once, but each entity gets a copy.
fn check_data_bytes(bytes: usize) -> Result {
    if bytes <= MAX_DATA_BYTES {
        return Ok(());
    }
    let most = MAX_DATA_BYTES >> 20;
    Err(Error::new(format!("with its prefabs expanded, the scene's components come to more than {most} MiB"))
        .with_fix("keep large data in assets of its own"))
}

fn read_labels(rows: &[PackedRow], text: &str) -> Option<Vec<IdAndName>> {
    let (mut labels, mut start) = (Vec::with_capacity(rows.len()), 0);
    for row in rows {
        let (id_end, name_end) = (row.id_end as usize, row.name_end as usize);
        let (id, name) = (text.get(start..id_end)?, text.get(id_end..name_end)?);
        labels.push((id.into(), (row.flags & NAMED != 0).then(|| name.into())));
        start = name_end;
    }
    Some(labels)
}

fn run<T>(items: &[T], number: usize, end: impl Fn(&T) -> u32) -> Range<usize> {
    number.checked_sub(1).map_or(0, |before| end(&items[before])) as usize..end(&items[number]) as usize
}

fn are_runs(ends: impl Iterator<Item = u32>, total: usize) -> bool {
    ends.map(|end| end as usize).chain([total]).is_sorted()
}
