//! Lengths that files write in more than one way.

use wigeon_core::data::Value;
use wigeon_core::math::{Rect, Vec2, Vec4};
use wigeon_core::reflect::{Custom, Kind, Links, NoLinks, to_value};
use wigeon_core::{Error, Reflect, Result, impl_reflect};

/// Far past any screen, and still exact in whole pixels.
const LONGEST: f64 = 1e6;

/// A width or height: `120` units, `"50%"` of the parent's, or `"auto"`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Length(pub(crate) Extent);

#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
pub(crate) enum Extent {
    #[default]
    Auto,
    Units(f32),
    Percent(f32),
}

impl Length {
    /// Whatever the content and the parent make it.
    pub const AUTO: Self = Self(Extent::Auto);

    /// This many units.
    pub const fn units(units: f32) -> Self {
        Self(Extent::Units(units))
    }

    /// This many hundredths of the parent's.
    pub const fn percent(percent: f32) -> Self {
        Self(Extent::Percent(percent))
    }
}

impl_reflect!([] Length, "Length", Kind::Custom, Custom);

impl Custom for Length {
    fn to_value(&self, _: &dyn Links) -> Value {
        match self.0 {
            Extent::Auto => "auto".into(),
            Extent::Units(units) => to_value(&units, &NoLinks),
            Extent::Percent(percent) => format!("{percent}%").into(),
        }
    }

    fn apply(&mut self, value: &Value, _: &dyn Links) -> Result {
        let fits = |number: f64| (0.0..=LONGEST).contains(&number).then_some(number as f32);
        let length = match value.as_str() {
            Some("auto") => Some(Self::AUTO),
            Some(text) => {
                text.strip_suffix('%').and_then(|digits| fits(digits.trim().parse().ok()?)).map(Self::percent)
            }
            None if value.is_null() => Some(Self::AUTO),
            None => value.as_f64().and_then(fits).map(Self::units),
        };
        let refusal = || Error::new(format_args!("{} is not a length", value.describe()));
        *self = length.ok_or_else(|| {
            refusal().with_fix(r#"write units such as 120, a share such as "50%", or "auto""#)
        })?;
        Ok(())
    }

    fn state(&self) -> Option<&dyn Reflect> {
        Some(&self.0)
    }

    fn state_mut(&mut self) -> Option<&mut dyn Reflect> {
        Some(&mut self.0)
    }
}

/// A length for each side of a box: one for all, `[across, down]`, or `[left, top, right, bottom]`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Edges(
    /// Left, top, right and bottom.
    pub Vec4,
);

impl Edges {
    /// The same on every side.
    pub const fn all(length: f32) -> Self {
        Self(Vec4::splat(length))
    }

    /// `across` at the left and right, and `down` at the top and bottom.
    pub const fn symmetric(across: f32, down: f32) -> Self {
        Self(Vec4::new(across, down, across, down))
    }

    /// In whole pixels.
    pub(crate) fn scaled(self, unit: f32) -> Self {
        Self((self.0 * unit).round())
    }

    pub(crate) fn before(self) -> Vec2 {
        Vec2::new(self.0.x, self.0.y)
    }

    pub(crate) fn after(self) -> Vec2 {
        Vec2::new(self.0.z, self.0.w)
    }

    pub(crate) fn inside(self, rect: Rect) -> Rect {
        Rect { min: rect.min + self.before(), max: rect.max - self.after() }
    }
}

impl_reflect!([] Edges, "Edges", Kind::Custom, Custom);

impl Custom for Edges {
    fn to_value(&self, _: &dyn Links) -> Value {
        match self.before() == self.after() {
            true if self.0.x == self.0.y => to_value(&self.0.x, &NoLinks),
            true => to_value(&self.before(), &NoLinks),
            false => to_value(&self.0, &NoLinks),
        }
    }

    fn apply(&mut self, value: &Value, _: &dyn Links) -> Result {
        let items = value.as_list().unwrap_or(std::slice::from_ref(value));
        let numbers =
            items.iter().map(|item| item.as_f64().filter(|it| it.abs() <= LONGEST).map(|it| it as f32));
        *self = match numbers.collect::<Option<Vec<_>>>().as_deref() {
            Some(&[all]) => Self::all(all),
            // A script's vector has a third part.
            Some(&[across, down] | &[across, down, 0.0]) => Self::symmetric(across, down),
            Some(&[left, top, right, bottom]) => Self(Vec4::new(left, top, right, bottom)),
            _ => {
                return Err(Error::new(format_args!("{} is not a length for each side", value.describe()))
                    .with_fix("write one number, [across, down] or [left, top, right, bottom]"));
            }
        };
        Ok(())
    }

    fn state(&self) -> Option<&dyn Reflect> {
        Some(&self.0)
    }

    fn state_mut(&mut self) -> Option<&mut dyn Reflect> {
        Some(&mut self.0)
    }
}
