//! What an entity is, as against the state that it is in.

use wigeon_core::reflect::Replicate;
use wigeon_core::{Entity, Reflect, Scratch};

use super::{Bytes, Codec, Malformed, NetId, Reader, Writer};
use crate::{Control, PlayerId};

/// The fields that entities of one kind replicate. It is sent once, names and all, so nothing depends
/// on the order in which either side registered anything.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub(crate) struct Form {
    /// The prefab that they come from, if any.
    pub(crate) prefab: String,
    pub(crate) control: Control,
    /// The first is the entity's standing.
    pub(crate) fields: Vec<FieldForm>,
}

#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub(crate) struct FieldForm {
    pub(crate) holder: Holder,
    pub(crate) name: String,
    pub(crate) codec: Codec,
    pub(crate) sight: Sight,
    pub(crate) mark: Replicate,
}

/// What a field is a part of.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub(crate) enum Holder {
    /// Its parent, name and switch.
    #[default]
    Standing,
    Component(String),
    /// By its place in the entity's list.
    Script(usize),
}

/// Who is told a field. One that is both rounded and predicted is there twice, to be exact for its owner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub(crate) enum Sight {
    #[default]
    All,
    Owner,
    Others,
}

impl Sight {
    #[inline]
    pub(crate) fn includes(self, is_owner: bool) -> bool {
        self == Self::All || (self == Self::Owner) == is_owner
    }
}

impl FieldForm {
    /// As scripts and people call it: `Sprite.color`, or for a script's field just `health`.
    pub(crate) fn label(&self) -> Scratch<String> {
        match &self.holder {
            Holder::Component(component) => Scratch::from_iter([component.as_str(), ".", &self.name]),
            _ => self.name.as_str().into(),
        }
    }

    /// What an owner's write names it by.
    pub(crate) fn key(&self) -> u32 {
        let script = if let Holder::Script(script) = self.holder { script } else { 0 };
        let hash = blake3::hash(format!("{script}{}", self.label()).as_bytes());
        u32::from_le_bytes(std::array::from_fn(|byte| hash.as_bytes()[byte]))
    }

    pub(crate) fn is_of(&self, component: &str) -> bool {
        matches!(&self.holder, Holder::Component(name) if name == component)
    }

    /// Whether an owner who predicts the entity works this out ahead. A field that is not sent in
    /// every update says nothing of any one step, so it cannot be held against a prediction.
    pub(crate) fn is_predictable(&self) -> bool {
        let Replicate { rate, on_request, owner_writes, .. } = self.mark;
        self.holder != Holder::Standing && rate == 0.0 && !on_request && !owner_writes
    }
}

/// All that a client needs to make an entity.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub(crate) struct Head {
    pub(crate) id: NetId,
    pub(crate) form: usize,
    pub(crate) owner: PlayerId,
    pub(crate) origin: Origin,
}

#[derive(Clone, Debug, PartialEq, Reflect)]
pub(crate) enum Origin {
    /// The level has it, under this id.
    Placed(String),
    /// It has this `id` in a copy of its form's prefab, or with no id it holds that copy.
    Prefab { copy: NetId, id: String },
    /// Code made it, like this.
    Made(Bytes),
}

impl Default for Origin {
    fn default() -> Self {
        Self::Placed(String::new())
    }
}

pub(super) fn write_id(out: &mut Writer, id: NetId) {
    let entity = Entity::from_bits(id);
    out.number(entity.index().into());
    out.small(entity.generation());
}

pub(super) fn read_id(bits: &mut Reader) -> Result<NetId, Malformed> {
    let index = u32::try_from(bits.number()?).map_err(|_| Malformed)?;
    Ok(u64::from(bits.small()?) << 32 | u64::from(index))
}

impl Head {
    pub(crate) fn write(&self, out: &mut Writer) {
        write_id(out, self.id);
        out.small(self.form as u32);
        out.small(self.owner);
        match &self.origin {
            Origin::Prefab { copy, id } => {
                out.small(0);
                write_id(out, *copy);
                out.bytes(id.as_bytes());
            }
            Origin::Placed(id) => {
                out.small(1);
                out.bytes(id.as_bytes());
            }
            Origin::Made(template) => {
                out.small(2);
                out.bytes(template);
            }
        }
    }

    pub(crate) fn read(bits: &mut Reader) -> Result<Self, Malformed> {
        let (id, form, owner) = (read_id(bits)?, bits.small()? as usize, bits.small()?);
        let origin = match bits.count(2)? {
            0 => Origin::Prefab { copy: read_id(bits)?, id: bits.text()? },
            1 => Origin::Placed(bits.text()?),
            _ => Origin::Made(Bytes::new(&bits.bytes()?)),
        };
        Ok(Self { id, form, owner, origin })
    }
}
