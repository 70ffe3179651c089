//! All that a script's call can reach.
//!
//! Whoever runs scripts lends what fits the moment. Drawing lends nothing of the simulation for
//! writing, so no function has to remember to refuse.

use std::any::Any;

use wigeon_assets::Assets;
use wigeon_core::{Entity, Error, Result};

use crate::World;

const MOST_LOANS: usize = 24;

enum Loan<'a, T: ?Sized> {
    Read(&'a T),
    Write(&'a mut T),
}

impl<T: ?Sized> Loan<'_, T> {
    #[inline]
    fn get(&self) -> &T {
        match self {
            Self::Read(value) => value,
            Self::Write(value) => value,
        }
    }
}

/// The world, the assets, and whatever else has been lent for a call, found by type.
pub struct Host<'a> {
    /// Loads assets.
    pub assets: &'a Assets,
    /// Work done for the caller, to come out of its budget. A function whose cost grows with the
    /// world adds to it, about one for each turn of a loop.
    pub work: usize,
    /// The bytes that the caller may still put into the world. A function that copies much there takes it
    /// from this first, and refuses if that leaves less than none.
    pub room: i64,
    /// A function sets this to make a test script wait at its call, until the test is resumed.
    pub suspend: bool,
    /// The entity whose script is running, if any.
    pub caller: Entity,
    world: Option<Loan<'a, World>>,
    /// Filled from the front. An array, so that a step allocates nothing.
    loans: [Option<Loan<'a, dyn Any>>; MOST_LOANS],
}

impl<'a> Host<'a> {
    /// For a step: the world can be changed.
    #[doc(hidden)]
    pub fn stepping(world: &'a mut World, assets: &'a Assets) -> Self {
        Self { world: Some(Loan::Write(world)), ..Self::loading(assets) }
    }

    /// For drawing: the world can only be read.
    #[doc(hidden)]
    pub fn drawing(world: &'a World, assets: &'a Assets) -> Self {
        Self { world: Some(Loan::Read(world)), ..Self::loading(assets) }
    }

    /// For loading code, which must come out the same whenever it is done: there is no world.
    #[doc(hidden)]
    pub fn loading(assets: &'a Assets) -> Self {
        Self {
            assets,
            work: 0,
            room: i64::MAX,
            suspend: false,
            caller: Entity::NONE,
            world: None,
            loans: Default::default(),
        }
    }

    /// Lets functions [`get`](Self::get) a `T`.
    #[must_use]
    #[doc(hidden)]
    pub fn lend<T: Any>(self, value: &'a T) -> Self {
        self.with(Loan::Read(value))
    }

    /// Lets functions [`get_mut`](Self::get_mut) a `T`.
    #[must_use]
    #[doc(hidden)]
    pub fn lend_mut<T: Any>(self, value: &'a mut T) -> Self {
        self.with(Loan::Write(value))
    }

    fn with(mut self, loan: Loan<'a, dyn Any>) -> Self {
        *self.loans.iter_mut().find(|slot| slot.is_none()).expect("few things are lent") = Some(loan);
        self
    }

    /// Whether this is a step, and so may change the game.
    #[inline]
    pub fn is_stepping(&self) -> bool {
        matches!(self.world, Some(Loan::Write(_)))
    }

    /// The world, unless code is being loaded.
    #[inline]
    pub fn world(&self) -> Result<&World> {
        self.world.as_ref().map(Loan::get).ok_or_else(|| refusal(&self.world))
    }

    /// The world, in a step.
    #[inline]
    pub fn world_mut(&mut self) -> Result<&mut World> {
        match &mut self.world {
            Some(Loan::Write(world)) => Ok(world),
            other => Err(refusal(other)),
        }
    }

    /// The `T` that was lent.
    pub fn get<T: Any>(&self) -> Result<&T> {
        self.find().ok_or_else(|| refusal(&self.world))
    }

    /// The `T` that was lent, for a function that can do without.
    pub fn find<T: Any>(&self) -> Option<&T> {
        self.loans.iter().flatten().find_map(|loan| loan.get().downcast_ref())
    }

    /// The `T` that was lent for writing.
    pub fn get_mut<T: Any>(&mut self) -> Result<&mut T> {
        writable(&mut self.loans).ok_or_else(|| refusal(&self.world))
    }

    /// [`world_mut`](Self::world_mut) and [`get_mut`](Self::get_mut) at once.
    pub fn world_and_mut<T: Any>(&mut self) -> Result<(&mut World, &mut T)> {
        let value = writable(&mut self.loans).ok_or_else(|| refusal(&self.world))?;
        match &mut self.world {
            Some(Loan::Write(world)) => Ok((world, value)),
            other => Err(refusal(other)),
        }
    }
}

fn writable<'l, T: Any>(loans: &'l mut [Option<Loan<'_, dyn Any>>]) -> Option<&'l mut T> {
    loans.iter_mut().flatten().find_map(|loan| match loan {
        Loan::Write(value) => value.downcast_mut(),
        Loan::Read(_) => None,
    })
}

#[cold]
fn refusal(world: &Option<Loan<World>>) -> Error {
    let (cause, fix) = match world {
        None => ("a script's top level cannot use the game", "do this in `start`"),
        Some(Loan::Read(_)) => ("`draw` can look at the game but not change it", "do this in `update`"),
        Some(Loan::Write(_)) => ("this cannot be done in a step", "do it in `draw`"),
    };
    Error::new(cause).with_fix(fix)
}
