//! The cache's table of contents, and its file.
//!
//! One file, read whole and replaced whole. If it is damaged or from another version, the cook
//! starts from an empty one.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use foldhash::fast::RandomState;
use foldhash::{HashMap, HashMapExt, HashSet};
use indexmap::IndexMap;
use wigeon_assets::layout::{Reader, Writer, damaged};
use wigeon_assets::{AssetKind, AssetPath, Bytes};
use wigeon_core::Result;
use wigeon_platform::FileStamp;
use xxhash_rust::xxh3::xxh3_64;

use super::segment::{Output, Segment};
use crate::codec::{Codec, fields, write_list};
use crate::record::{Recipe, Record};
use crate::sources::Known;

const MAGIC: [u8; 12] = *b"WIGEONCOOKIX";
const FORMAT: u32 = 2;

#[derive(Default)]
pub(super) struct Index {
    /// Counts the cooks that changed anything.
    pub(super) serial: u64,
    /// Each with the stamp it had when its contents were last known to be good.
    pub(super) segments: BTreeMap<u64, (Arc<Segment>, FileStamp)>,
    pub(super) packs: Vec<WrittenPack>,
    /// Saved in order of path, as the sources are, so that a cook walks through memory in order.
    pub(super) entries: IndexMap<AssetPath, Entry, RandomState>,
    /// Assets whose latest results have been found damaged or missing. Not saved.
    pub(super) damaged: HashSet<AssetPath>,
}

#[derive(Default)]
pub(super) struct Entry {
    pub(super) known: Option<Known>,
    /// Latest first. Older ones serve when an edit is undone or a branch is switched back.
    pub(super) records: Vec<Record>,
}

#[derive(PartialEq)]
pub(super) struct WrittenPack {
    pub(super) digest: u64,
    pub(super) stamp: FileStamp,
}
fields!(WrittenPack { digest, stamp });

impl Index {
    pub(super) fn encode(&self) -> Vec<u8> {
        let (mut recipes, mut numbers) = (Vec::new(), HashMap::new());
        let records = self.entries.values().flat_map(|entry| &entry.records);
        let mut by_address = HashMap::<*const Recipe, u32>::new();
        for Record { recipe, .. } in records {
            by_address.entry(Arc::as_ptr(recipe)).or_insert_with(|| {
                *numbers.entry(recipe).or_insert_with(|| {
                    recipes.push(recipe);
                    recipes.len() as u32 - 1
                })
            });
        }

        let out = &mut Writer::new();
        out.value(&MAGIC);
        out.u32(FORMAT);
        out.u64(self.serial);
        self.packs.write(out);
        self.segments.iter().map(|(id, (_, stamp))| (*id, *stamp)).collect::<Vec<_>>().write(out);
        write_list(out, &recipes, |recipe, out| recipe.write(out));
        out.count(self.entries.len());
        for (path, entry) in &self.entries {
            path.write(out);
            entry.known.write(out);
            write_list(out, &entry.records, |record, out| {
                out.u32(by_address[&Arc::as_ptr(&record.recipe)]);
                write_record(record, path, out);
            });
        }
        let body = std::mem::take(out).finish();
        [&body[..], &xxh3_64(&body).to_le_bytes()].concat()
    }

    /// Opens the segments in `folder`, and drops the records of those that are gone.
    pub(super) fn decode(bytes: Bytes, folder: &Path) -> Result<Self> {
        let body = bytes.split_last_chunk().filter(|(body, sum)| xxh3_64(body) == u64::from_le_bytes(**sum));
        let body = body.and_then(|(body, _)| bytes.slice(0..body.len()));
        let input = &mut Reader::new(body.ok_or_else(|| damaged("it does not match its checksum"))?);
        if input.value::<[u8; 12]>()? != MAGIC || input.u32()? != FORMAT {
            return Err(damaged("it is of another version"));
        }

        let mut index = Self { serial: input.u64()?, packs: Codec::read(input)?, ..Self::default() };
        for (id, stamp) in Vec::<(u64, FileStamp)>::read(input)? {
            index.segments.extend(Segment::open(folder, id).map(|segment| (id, (Arc::new(segment), stamp))));
        }
        let recipes = Vec::<Arc<Recipe>>::read(input)?;
        let count = input.count(8)?;
        index.entries.reserve(count);
        for _ in 0..count {
            let (path, known) = <(AssetPath, Option<Known>)>::read(input)?;
            let record_count = input.count(8)?;
            let mut records = Vec::with_capacity(record_count);
            for age in 0..record_count {
                let recipe =
                    recipes.get(input.u32()? as usize).ok_or_else(|| damaged("it lacks a recipe"))?;
                match index.read_record(recipe, &path, input)? {
                    Some(record) => records.push(record),
                    None if age == 0 => _ = index.damaged.insert(path.clone()),
                    None => {}
                }
            }
            index.entries.insert(path, Entry { known, records });
        }
        Ok(index)
    }

    fn read_record(
        &self,
        recipe: &Arc<Recipe>,
        path: &AssetPath,
        input: &mut Reader,
    ) -> Result<Option<Record>> {
        let (source, [shared_with, retired]) = (input.value()?, input.value()?);
        let (dependencies, warnings) = Codec::read(input)?;
        let count = input.count(8)?;
        let mut outputs = Vec::with_capacity(count);
        for _ in 0..count {
            let (part, kind) = <(Option<AssetPath>, AssetKind)>::read(input)?;
            let [fingerprint, segment, offset, len] = input.value()?;
            if let Some((segment, _)) = self.segments.get(&segment) {
                let (path, segment) = (part.unwrap_or_else(|| path.clone()), segment.clone());
                outputs.push(Output { path, kind, fingerprint, segment, offset, len });
            }
        }
        let recipe = recipe.clone();
        let record = Record { recipe, source, dependencies, warnings, outputs, shared_with, retired };
        Ok((record.outputs.len() == count).then_some(record))
    }
}

fn write_record(record: &Record, path: &AssetPath, out: &mut Writer) {
    out.value(&record.source);
    out.value(&[record.shared_with, record.retired]);
    record.dependencies.write(out);
    record.warnings.write(out);
    write_list(out, &record.outputs, |output, out| {
        (output.path != *path).then(|| output.path.clone()).write(out);
        output.kind.write(out);
        out.value(&[output.fingerprint, output.segment.id, output.offset, output.len]);
    });
}
