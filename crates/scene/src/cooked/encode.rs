//! From an expanded scene to cooked bytes.

use std::collections::BTreeSet;

use indexmap::IndexSet;
use wigeon_assets::layout::Writer;
use wigeon_assets::{Asset, AssetPath, Cooked};
use wigeon_core::Result;
use wigeon_core::reflect::{self, NoLinks, Reference, visit_references};

use super::origin::Origin;
use super::record::write_layer;
use super::{DISABLED, NAMED, NO_PARENT, PackedRecord, PackedRow, Scene, check_data_bytes};
use crate::prefab::{Expansion, Layer, Row, info_of};
use crate::tree::Tree;
use crate::{Document, Registry, Transform};

type Set<T> = IndexSet<T, foldhash::fast::RandomState>;

/// Cooks a scene in which checking found nothing fatal.
pub(crate) fn encode(document: &Document, expansion: &Expansion, registry: &Registry) -> Result<Cooked> {
    // Children added to a prefab's entities come after the whole prefab; the cooked order is depth first.
    let mut tree = Tree::default();
    tree.grow(expansion.rows.len());
    expansion.rows.values().enumerate().for_each(|(number, row)| tree.attach(number, row.parent, None));

    let (mut encoder, mut cooked_numbers) = (Encoder::default(), vec![0; expansion.rows.len()]);
    for number in tree.walk(None) {
        let (id, row) = expansion.rows.get_index(number).expect("the tree has a node for each row");
        cooked_numbers[number] = encoder.rows.len() as u32;
        encoder.add_row(id, row, row.parent.map_or(NO_PARENT, |parent| cooked_numbers[parent]), registry)?;
    }
    let origin = Origin::new(document, expansion, encoder.assets.iter().cloned().collect())?;
    Ok(encoder.finish(&origin))
}

#[derive(Default)]
struct Encoder<'a> {
    assets: BTreeSet<AssetPath>,
    components: Set<&'a str>,
    rows: Vec<PackedRow>,
    uses: Vec<u32>,
    labels: String,
    records: Set<(u32, Vec<u8>)>,
    data_bytes: usize,
    /// The record for each stack of layers met so far, by the addresses of their values, so that a
    /// large component in a prefab is written once however often it is placed.
    stacks: foldhash::HashMap<Vec<usize>, u32>,
}

impl<'a> Encoder<'a> {
    fn add_row(&mut self, id: &str, row: &Row<'a>, parent: u32, registry: &Registry) -> Result<()> {
        let present = |name: &'a str| registry.get(name).map_or(name, |known| known.name());
        let rename = |layer: &Layer<'a>| Layer { component: present(layer.component), ..*layer };
        let mut layers: Vec<_> = row.layers.iter().map(rename).collect();
        layers.sort_by_key(|layer| layer.component);

        let mut transform = Transform::IDENTITY;
        for stack in layers.chunk_by(|a, b| a.component == b.component) {
            if stack[0].component == "Transform" {
                // All that can be wrong by now is an unknown field, and that has been reported.
                stack.iter().for_each(|layer| _ = reflect::apply(&mut transform, layer.value, &NoLinks));
            } else {
                let record = self.record(id, stack, registry);
                self.uses.push(record);
                self.data_bytes += self.records[record as usize].1.len();
                check_data_bytes(self.data_bytes)?;
            }
        }

        self.labels.push_str(id);
        let id_end = self.labels.len() as u32;
        self.labels.push_str(row.name.unwrap_or_default());
        self.rows.push(PackedRow {
            position: transform.position.into(),
            rotation: transform.rotation.into(),
            scale: transform.scale.into(),
            parent,
            flags: if row.enabled { 0 } else { DISABLED } | if row.name.is_some() { NAMED } else { 0 },
            id_end,
            name_end: self.labels.len() as u32,
            uses_end: self.uses.len() as u32,
        });
        Ok(())
    }

    fn record(&mut self, id: &str, stack: &[Layer<'a>], registry: &Registry) -> u32 {
        let addresses: Vec<_> = stack.iter().map(|layer| std::ptr::from_ref(layer.value).addr()).collect();
        if let Some(&record) = self.stacks.get(&addresses) {
            return record;
        }
        let mut bytes = Vec::new();
        stack.iter().for_each(|layer| write_layer(&mut bytes, id, layer.scope, layer.value));
        let component = self.components.insert_full(stack[0].component).0 as u32;
        let (record, is_new) = self.records.insert_full((component, bytes));
        if is_new {
            stack.iter().for_each(|layer| self.add_assets(layer, registry));
        }
        self.stacks.insert(addresses, record as u32);
        record as u32
    }

    fn add_assets(&mut self, layer: &Layer, registry: &Registry) {
        visit_references(
            &mut layer.value.clone(),
            info_of(registry, layer.component),
            |reference, path, _| {
                // Or a door to the next level would load the whole game.
                let loads_apart =
                    reference == Reference::Asset(Some(Scene::KIND.name())) || crate::is_scene(path);
                if reference != Reference::Entity && !loads_apart {
                    self.assets.extend(AssetPath::new(path));
                }
            },
        );
    }

    fn finish(self, origin: &Origin) -> Cooked {
        let mut data = Vec::new();
        let pack = |(component, bytes): &(u32, Vec<u8>)| {
            data.extend(bytes);
            PackedRecord { component: *component, data_end: data.len() as u32 }
        };
        let records: Vec<_> = self.records.iter().map(pack).collect();

        let mut writer = Writer::new();
        origin.write(&mut writer);
        writer.count(self.components.len());
        self.components.iter().for_each(|component| writer.str(component));
        writer.array(&self.rows);
        writer.array(&self.uses);
        writer.str(&self.labels);
        writer.array(&records);
        writer.bytes(&data);
        Cooked::new::<Scene>(writer.finish())
    }
}
