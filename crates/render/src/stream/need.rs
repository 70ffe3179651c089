//! What a draw call must provide for each quad.

use foldhash::HashMap;

/// Which fragment shader a quad needs at the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Shading {
    /// No quad is here.
    Nothing,
    Paged,
    Slotted,
    Mixed,
    /// The particles or trail of this item are drawn in its place.
    Effect(u32),
}

/// How a draw's colours meet the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Mixing {
    Over,
    /// For materials. Other quads are added by `Over` with no alpha, which splits no draw.
    Add,
    Multiply,
    Screen,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Need {
    pub(crate) shading: Shading,
    pub(crate) mixing: Mixing,
    /// The handle index of a texture that is bound on its own.
    pub(crate) slot: Option<u32>,
    /// Handle indices too.
    pub(crate) normal_map: Option<u32>,
    pub(crate) material: Option<u32>,
}

impl Need {
    pub(super) const NOTHING: Self = Self {
        shading: Shading::Nothing,
        mixing: Mixing::Over,
        slot: None,
        normal_map: None,
        material: None,
    };
    pub(crate) const PAGES: Self = Self { shading: Shading::Paged, ..Self::NOTHING };
    /// The shader that also knows shapes, glyphs, clipping and normal maps.
    pub(crate) const EVERYTHING: Self = Self { shading: Shading::Mixed, ..Self::NOTHING };

    pub(crate) fn slot(texture: u32) -> Self {
        Self { shading: Shading::Slotted, slot: Some(texture), ..Self::NOTHING }
    }

    /// The same, from the shader that does everything.
    pub(crate) fn mixed(self) -> Self {
        Self { shading: Shading::Mixed, ..self }
    }

    /// The same, from a shader that can follow the camera. Only the cheapest cannot.
    pub(crate) fn following_camera(self) -> Self {
        if self.shading == Shading::Paged { self.mixed() } else { self }
    }

    /// What one draw of two different needs must provide, if one can.
    pub(super) fn with(self, other: Self) -> Option<Self> {
        let share = |ours: Option<u32>, theirs: Option<u32>| {
            ours.zip(theirs).is_none_or(|(ours, theirs)| ours == theirs).then_some(ours.or(theirs))
        };
        let (slot, normal_map) = (share(self.slot, other.slot)?, share(self.normal_map, other.normal_map)?);
        let are_quads = [self, other].iter().all(|need| !matches!(need.shading, Shading::Effect(_)));
        (are_quads && (self.mixing, self.material) == (other.mixing, other.material)).then_some(Self {
            slot,
            normal_map,
            ..self.mixed()
        })
    }
}

/// A need by number, which is quick to compare.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct NeedId(u32);

impl NeedId {
    pub(super) const NOTHING: Self = Self(0);
}

/// The need of each quad of a stage. Few are distinct, so each is kept once.
pub(super) struct Needs {
    pub(super) of_quads: Vec<NeedId>,
    distinct: Vec<Need>,
    ids: HashMap<Need, NeedId>,
    latest: NeedId,
}

impl Default for Needs {
    fn default() -> Self {
        Self {
            of_quads: Vec::new(),
            distinct: vec![Need::NOTHING],
            ids: HashMap::default(),
            latest: NeedId::NOTHING,
        }
    }
}

impl Needs {
    #[inline]
    pub(super) fn get(&self, id: NeedId) -> Need {
        self.distinct[id.0 as usize]
    }

    /// Returns whether that is a change.
    #[inline]
    pub(super) fn set(&mut self, quad: usize, need: Need) -> bool {
        if self.get(self.latest) != need {
            self.latest = *self.ids.entry(need).or_insert_with(|| {
                self.distinct.push(need);
                NeedId(self.distinct.len() as u32 - 1)
            });
        }
        std::mem::replace(&mut self.of_quads[quad], self.latest) != self.latest
    }
}
