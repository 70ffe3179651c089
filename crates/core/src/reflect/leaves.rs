//! Reflection for the types that have no parts.

use super::{Custom, Integer, Kind, Links};
use crate::data::{FieldPath, Value};
use crate::math::{Quat, Vec2, Vec3, Vec4};
use crate::{Color, Entity, Error, Result, impl_reflect};

impl_reflect!([] bool, "bool", Kind::Bool, Bool, |this| (*this, this));
impl_reflect!([] f32, "f32", Kind::Float, F32, |this| (*this, this));
impl_reflect!([] f64, "f64", Kind::Float, F64, |this| (*this, this));
impl_reflect!([] String, "String", Kind::Text, Text);
impl_reflect!([] Vec2, "Vec2", Kind::Vector(2), Vector, |this| (this.as_ref(), this.as_mut()));
impl_reflect!([] Vec3, "Vec3", Kind::Vector(3), Vector, |this| (this.as_ref(), this.as_mut()));
impl_reflect!([] Vec4, "Vec4", Kind::Vector(4), Vector, |this| (this.as_ref(), this.as_mut()));
impl_reflect!([] Quat, "Quat", Kind::Rotation, Rotation, |this| (*this, this));
impl_reflect!([] Color, "Color", Kind::Color, Color, |this| (*this, this));
impl_reflect!([] Entity, "Entity", Kind::Entity, Entity, |this| (*this, this));
impl_reflect!([] Value, "Value", Kind::Custom, Custom);
impl_reflect!([] FieldPath, "FieldPath", Kind::Custom, Custom);

macro_rules! integers {
    ($($type:ty),*) => {$(
        impl_reflect!(
            [] $type,
            stringify!($type),
            Kind::Int { min: <$type>::MIN as i128, max: <$type>::MAX as i128 },
            Int,
            |this| (*this as i128, this)
        );

        impl Integer for $type {
            fn set(&mut self, number: i128) -> Result {
                *self = number.try_into().map_err(|_| {
                    Error::new(format_args!("{number} is out of range"))
                        .with_fix(format_args!("use a number from {} to {}", Self::MIN, Self::MAX))
                })?;
                Ok(())
            }
        }
    )*};
}

integers!(i8, i16, i32, i64, u8, u16, u32, u64, usize);

impl Custom for Value {
    fn to_value(&self, _: &dyn Links) -> Value {
        self.clone()
    }

    fn apply(&mut self, value: &Value, _: &dyn Links) -> Result {
        self.clone_from(value);
        Ok(())
    }
}

impl Custom for FieldPath {
    fn to_value(&self, _: &dyn Links) -> Value {
        self.to_string().into()
    }

    fn apply(&mut self, value: &Value, _: &dyn Links) -> Result {
        let text = value.as_str().ok_or_else(|| super::apply::mismatch("a field path", value))?;
        *self = text.parse()?;
        Ok(())
    }
}
