//! Loops over every entity that has some set of components.
//!
//! These walk hecs's columns rather than wrap its queries, whose iterators cannot outlive a guard
//! when the world is shared, and cannot stamp what they hand out.

use std::any::TypeId;
use std::marker::PhantomData;
use std::slice;

use hecs::Archetype;
use wigeon_core::Entity;

use super::changes::{Mut, Stamper};
use super::{Component, Inactive, World};

/// What a loop asks of each entity: `&T`, `&mut T`, `Option<Q>`, [`Entity`], or a tuple of these.
pub trait Query: sealed::Sealed {
    /// What the loop is given: the same shape, with [`Mut<T>`] for `&mut T`.
    type Item<'w>;

    #[doc(hidden)]
    type Rows<'w>;

    /// Names each component that is borrowed, and whether for writing.
    #[doc(hidden)]
    fn borrows(each: &mut impl FnMut(TypeId, bool));

    /// # Safety
    /// For `'w`, nothing else may write what this reads, or use what this writes, in `archetype`.
    #[doc(hidden)]
    unsafe fn rows<'w>(world: &'w World, archetype: &'w Archetype) -> Option<Self::Rows<'w>>;

    #[doc(hidden)]
    fn next<'w>(rows: &mut Self::Rows<'w>, index: u32) -> Option<Self::Item<'w>>;
}

/// A [`Query`] without `&mut`.
pub trait ReadOnly: Query {}

mod sealed {
    pub trait Sealed {}
}

impl<T: Component> sealed::Sealed for &T {}
impl<T: Component> ReadOnly for &T {}
impl<T: Component> Query for &T {
    type Item<'w> = &'w T;
    type Rows<'w> = slice::Iter<'w, T>;

    fn borrows(each: &mut impl FnMut(TypeId, bool)) {
        each(TypeId::of::<T>(), false);
    }

    unsafe fn rows<'w>(_: &'w World, archetype: &'w Archetype) -> Option<Self::Rows<'w>> {
        let column = archetype.get::<&T>()?;
        // SAFETY: the column lives as long as the archetype, and the caller rules out writers.
        Some(unsafe { slice::from_raw_parts(column.as_ptr(), column.len()) }.iter())
    }

    #[inline]
    fn next<'w>(rows: &mut Self::Rows<'w>, _: u32) -> Option<Self::Item<'w>> {
        rows.next()
    }
}

impl<T: Component> sealed::Sealed for &mut T {}
impl<T: Component> Query for &mut T {
    type Item<'w> = Mut<'w, T>;
    type Rows<'w> = (slice::IterMut<'w, T>, Stamper<'w>);

    fn borrows(each: &mut impl FnMut(TypeId, bool)) {
        each(TypeId::of::<T>(), true);
    }

    unsafe fn rows<'w>(world: &'w World, archetype: &'w Archetype) -> Option<Self::Rows<'w>> {
        let mut column = archetype.get::<&mut T>()?;
        let len = column.len();
        // SAFETY: the column lives as long as the archetype, and the caller rules out other users.
        let column = unsafe { slice::from_raw_parts_mut(column.as_mut_ptr(), len) };
        Some((column.iter_mut(), world.changes.stamper(TypeId::of::<T>())))
    }

    #[inline]
    fn next<'w>((rows, stamper): &mut Self::Rows<'w>, index: u32) -> Option<Self::Item<'w>> {
        Some(Mut::new(rows.next()?, *stamper, index))
    }
}

impl sealed::Sealed for Entity {}
impl ReadOnly for Entity {}
impl Query for Entity {
    type Item<'w> = Entity;
    type Rows<'w> = &'w [Entity];

    fn borrows(_: &mut impl FnMut(TypeId, bool)) {}

    unsafe fn rows<'w>(world: &'w World, _: &'w Archetype) -> Option<Self::Rows<'w>> {
        Some(&world.entities)
    }

    #[inline]
    fn next<'w>(entities: &mut Self::Rows<'w>, index: u32) -> Option<Self::Item<'w>> {
        entities.get(index as usize).copied()
    }
}

impl<Q: Query> sealed::Sealed for Option<Q> {}
impl<Q: ReadOnly> ReadOnly for Option<Q> {}
impl<Q: Query> Query for Option<Q> {
    type Item<'w> = Option<Q::Item<'w>>;
    type Rows<'w> = Option<Q::Rows<'w>>;

    fn borrows(each: &mut impl FnMut(TypeId, bool)) {
        Q::borrows(each);
    }

    unsafe fn rows<'w>(world: &'w World, archetype: &'w Archetype) -> Option<Self::Rows<'w>> {
        // SAFETY: this borrows what `Q` does, so the caller's promise covers it.
        Some(unsafe { Q::rows(world, archetype) })
    }

    #[inline]
    fn next<'w>(rows: &mut Self::Rows<'w>, index: u32) -> Option<Self::Item<'w>> {
        Some(rows.as_mut().and_then(|rows| Q::next(rows, index)))
    }
}

macro_rules! tuple_query {
    ($($Q:ident $n:tt),+) => {
        impl<$($Q: Query),+> sealed::Sealed for ($($Q,)+) {}
        impl<$($Q: ReadOnly),+> ReadOnly for ($($Q,)+) {}
        impl<$($Q: Query),+> Query for ($($Q,)+) {
            type Item<'w> = ($($Q::Item<'w>,)+);
            type Rows<'w> = ($($Q::Rows<'w>,)+);

            fn borrows(each: &mut impl FnMut(TypeId, bool)) {
                $($Q::borrows(each);)+
            }

            unsafe fn rows<'w>(world: &'w World, archetype: &'w Archetype) -> Option<Self::Rows<'w>> {
                // SAFETY: the caller's promise covers each part, against the other parts too.
                Some(unsafe { ($($Q::rows(world, archetype)?,)+) })
            }

            #[inline]
            fn next<'w>(rows: &mut Self::Rows<'w>, index: u32) -> Option<Self::Item<'w>> {
                Some(($($Q::next(&mut rows.$n, index)?,)+))
            }
        }
    };
}
for_tuples!(tuple_query);

/// The entities that match a [`Query`], in an order that depends only on the world's history.
pub struct Matches<'w, Q: Query, F = ()> {
    world: &'w World,
    next_archetype: usize,
    indices: slice::Iter<'w, u32>,
    rows: Option<Q::Rows<'w>>,
    disabled_too: bool,
    filter: PhantomData<F>,
}

/// A test on the set of components that an entity has.
pub trait Filter {
    fn admits(archetype: &Archetype) -> bool;
}

impl Filter for () {
    fn admits(_: &Archetype) -> bool {
        true
    }
}

/// The filter `F`, and also that the entity has a `T`, or has none.
pub struct Has<F, T, const WANTED: bool>(PhantomData<(F, T)>);

impl<F: Filter, T: Component, const WANTED: bool> Filter for Has<F, T, WANTED> {
    fn admits(archetype: &Archetype) -> bool {
        archetype.has::<T>() == WANTED && F::admits(archetype)
    }
}

impl<'w, Q: Query, F: Filter> Matches<'w, Q, F> {
    /// Keeps the entities that have a `T`. Call it before iterating.
    pub fn with<T: Component>(self) -> Matches<'w, Q, Has<F, T, true>> {
        self.filtered()
    }

    /// Keeps the entities that have no `T`. Call it before iterating.
    pub fn without<T: Component>(self) -> Matches<'w, Q, Has<F, T, false>> {
        self.filtered()
    }

    /// Visits disabled entities too. Call it before iterating.
    pub fn including_disabled(self) -> Self {
        Self { disabled_too: true, ..self }
    }

    fn filtered<G>(self) -> Matches<'w, Q, G> {
        let Self { world, next_archetype, indices, rows, disabled_too, .. } = self;
        Matches { world, next_archetype, indices, rows, disabled_too, filter: PhantomData }
    }

    /// The next archetype that matches, from number `first` on. It takes no `self`, so that the
    /// loop's state can stay in registers.
    #[inline(never)]
    fn seek(world: &'w World, first: usize, disabled_too: bool) -> Option<(usize, &'w [u32], Q::Rows<'w>)> {
        world.components.archetypes().enumerate().skip(first).find_map(|(number, archetype)| {
            let skipped = archetype.is_empty() || (!disabled_too && archetype.has::<Inactive>());
            if skipped || !F::admits(archetype) {
                return None;
            }
            // SAFETY: `World::query` holds the world exclusively and has checked `Q` against itself;
            // `World::read` shares it and only reads. Each archetype is opened once.
            Some((number, archetype.ids(), unsafe { Q::rows(world, archetype) }?))
        })
    }
}

impl<'w, Q: Query, F: Filter> Iterator for Matches<'w, Q, F> {
    type Item = Q::Item<'w>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(&index) = self.indices.next() {
                return Q::next(self.rows.as_mut()?, index);
            }
            let (number, indices, rows) = Self::seek(self.world, self.next_archetype, self.disabled_too)?;
            (self.next_archetype, self.indices, self.rows) = (number + 1, indices.iter(), Some(rows));
        }
    }
}

impl World {
    /// Visits the enabled entities that have the components `Q` names.
    ///
    /// # Panics
    /// If `Q` names a component twice, and writes to it.
    pub fn query<Q: Query>(&mut self) -> Matches<'_, Q> {
        Q::borrows(&mut |written, writes| {
            let mut uses = 0;
            Q::borrows(&mut |other, _| uses += usize::from(other == written));
            assert!(!writes || uses == 1, "{} borrows a component twice", std::any::type_name::<Q>());
        });
        self.matches()
    }

    /// Like [`query`](Self::query), for a world that is shared.
    pub fn read<Q: ReadOnly>(&self) -> Matches<'_, Q> {
        self.matches()
    }

    fn matches<Q: Query>(&self) -> Matches<'_, Q> {
        let indices = [].iter();
        Matches {
            world: self,
            next_archetype: 0,
            indices,
            rows: None,
            disabled_too: false,
            filter: PhantomData,
        }
    }
}
