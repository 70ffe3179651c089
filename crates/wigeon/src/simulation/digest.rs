//! The state hash, taken field by field, so that a replay can say what went another way.
//!
//! Keeping each step's state would make recordings huge. Each field instead has two sums over all
//! entities: one of the values' hashes, and one of those times the entity's index. When one entity
//! differs, the ratio of the two differences is its index.

use std::collections::BTreeMap;

use wigeon_core::reflect::{TypeInfo, View, write_state};
use wigeon_core::{Entity, Reflect};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Simulation;

/// What one field comes to, over all entities.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Sums {
    plain: u64,
    weighted: u64,
}

impl Sums {
    fn add(&mut self, entity: Entity, bytes: &[u8]) {
        let hash = xxh3_64_with_seed(bytes, entity.to_bits());
        self.plain = self.plain.wrapping_add(hash);
        self.weighted = self.weighted.wrapping_add(hash.wrapping_mul(weight(entity).into()));
    }

    fn merge(&mut self, other: Self) {
        self.plain = self.plain.wrapping_add(other.plain);
        self.weighted = self.weighted.wrapping_add(other.weighted);
    }

    /// The lower half of each, which is what a recording keeps.
    pub(crate) fn short(self) -> [u32; 2] {
        [self.plain as u32, self.weighted as u32]
    }

    /// Whether a difference in `entity` alone accounts for that between two short sums.
    pub(crate) fn blames(entity: Entity, one: [u32; 2], other: [u32; 2]) -> bool {
        one[0].wrapping_sub(other[0]).wrapping_mul(weight(entity)) == one[1].wrapping_sub(other[1])
    }
}

fn weight(entity: Entity) -> u32 {
    if entity.is_none() { 0 } else { entity.index().wrapping_add(1) }
}

/// Sums by owner, such as a type of component.
#[derive(Default)]
pub(crate) struct Digest {
    owners: BTreeMap<String, Owner>,
    bytes: Vec<u8>,
}

#[derive(Default)]
struct Owner {
    /// Says who has one, and stands for the whole of a value that has no fields.
    itself: Sums,
    fields: BTreeMap<String, Sums>,
}

impl Digest {
    /// Each field that is not all defaults, by a name such as `Transform.position`.
    pub(crate) fn fields(&self) -> impl Iterator<Item = (String, Sums)> {
        let fields = self.owners.iter().flat_map(|(name, owner)| {
            let fields = owner.fields.iter().map(move |(field, &sums)| ([name, ".", field].concat(), sums));
            [(name.clone(), owner.itself)].into_iter().chain(fields)
        });
        fields.filter(|(_, sums)| *sums != Sums::default())
    }

    /// The field `""` is the owner itself.
    fn sums(&mut self, owner: &str, field: &str) -> &mut Sums {
        fn entry<'a, T: Default>(map: &'a mut BTreeMap<String, T>, key: &str) -> &'a mut T {
            if !map.contains_key(key) {
                map.insert(key.into(), T::default());
            }
            map.get_mut(key).expect("it has just been put there")
        }
        let owner = entry(&mut self.owners, owner);
        if field.is_empty() { &mut owner.itself } else { entry(&mut owner.fields, field) }
    }

    /// Adds values of one type, which `each` gives. A field that is at its default adds nothing, so
    /// a component can gain fields without spoiling recordings.
    fn add_all(
        &mut self,
        owner: &str,
        info: &TypeInfo,
        each: impl FnOnce(&mut dyn FnMut(Entity, &dyn Reflect)),
    ) {
        // Most types have no value in any one scene, so the first value sets this up.
        let (mut holders, mut fields) = (Sums::default(), None::<Vec<(Vec<u8>, Sums)>>);
        each(&mut |entity, value| {
            holders.add(entity, &[]);
            let fields = fields.get_or_insert_with(|| {
                let default = (info.default)();
                parts(&*default)
                    .map(|part| (state_of(part, &mut self.bytes).clone(), Sums::default()))
                    .collect()
            });
            for (part, (default, sums)) in parts(value).zip(fields) {
                if state_of(part, &mut self.bytes) != default {
                    sums.add(entity, &self.bytes);
                }
            }
        });
        let Some(fields) = fields else { return };
        *self.sums(owner, "") = holders;
        let names = info.fields().iter().map(|field| field.name).chain([""]);
        for (name, (_, sums)) in names.zip(fields).filter(|(_, (_, sums))| *sums != Sums::default()) {
            self.sums(owner, name).merge(sums);
        }
    }

    fn add_one(&mut self, owner: &str, value: &dyn Reflect) {
        self.add_all(owner, value.info(), |add| add(Entity::NONE, value));
    }
}

/// A struct's fields, or else the value itself.
fn parts(value: &dyn Reflect) -> impl Iterator<Item = &dyn Reflect> {
    let fields = if let View::Struct(fields) = value.view() { Some(fields) } else { None };
    (0..).map_while(move |index| fields.map_or((index == 0).then_some(value), |fields| fields.field(index)))
}

fn state_of<'a>(value: &dyn Reflect, bytes: &'a mut Vec<u8>) -> &'a Vec<u8> {
    bytes.clear();
    write_state(value, bytes);
    bytes
}

impl Simulation {
    /// The same for two runs until they diverge, on any machine.
    pub fn state_hash(&mut self) -> u64 {
        self.digest()
            .fields()
            .fold(0, |hash, (name, sums)| xxh3_64_with_seed(name.as_bytes(), hash ^ sums.plain))
    }

    /// Input and storage are left out: they count only by what the game makes of them.
    pub(crate) fn digest(&mut self) -> Digest {
        let (world, mut digest) = (&self.world, Digest::default());
        let mut labels = [Sums::default(); 4];
        for parent in world.depth_first().chain([Entity::NONE]) {
            let roots = parent.is_none().then(|| world.roots()).into_iter().flatten();
            let mut before = Entity::NONE;
            for entity in world.children(parent).chain(roots) {
                labels[0].add(entity, &parent.to_bits().to_le_bytes());
                labels[1].add(entity, &std::mem::replace(&mut before, entity).to_bits().to_le_bytes());
                labels[2].add(entity, world.name(entity).unwrap_or_default().as_bytes());
                labels[3].add(entity, &[world.is_enabled(entity).into()]);
            }
        }
        for (field, sums) in ["parent", "order", "name", "enabled"].into_iter().zip(labels) {
            *digest.sums("entity", field) = sums;
        }
        for component in world.registry().iter() {
            digest.add_all(component.name(), component.info(), |add| component.for_each(world, add));
        }
        self.scripts
            .visit_state(world, |owner, field, entity, bytes| digest.sums(owner, field).add(entity, bytes));
        digest.add_one("time", &self.state.time);
        digest.add_one("random", &self.state.rng);
        digest.add_one("ui", self.ui.state().outcome());
        digest.add_one("language", &self.state.locale.language().to_owned());
        digest.add_one("sound", &self.state.audio);
        digest
    }
}
