//! Components that are given to an entity together.

use std::any::TypeId;

use super::Component;
use crate::Transform;

/// A tuple of up to twelve components of different types.
pub trait Bundle: hecs::Bundle + 'static {
    /// The same tuple with a [`Transform`] in front.
    #[doc(hidden)]
    type Placed: hecs::Bundle + 'static;

    #[doc(hidden)]
    fn placed(self) -> Self::Placed;

    #[doc(hidden)]
    fn types(each: impl FnMut(TypeId));
}

pub(super) fn has_transform<B: Bundle>() -> bool {
    let mut found = false;
    B::types(|component| found |= component == TypeId::of::<Transform>());
    found
}

impl Bundle for () {
    type Placed = (Transform,);

    fn placed(self) -> Self::Placed {
        (Transform::IDENTITY,)
    }

    fn types(_: impl FnMut(TypeId)) {}
}

macro_rules! tuple_bundle {
    ($($T:ident $n:tt),+) => {
        impl<$($T: Component),+> Bundle for ($($T,)+) {
            type Placed = (Transform, $($T,)+);

            #[inline]
            fn placed(self) -> Self::Placed {
                (Transform::IDENTITY, $(self.$n,)+)
            }

            #[inline]
            fn types(mut each: impl FnMut(TypeId)) {
                $(each(TypeId::of::<$T>());)+
            }
        }
    };
}
for_tuples!(tuple_bundle);
