//! What a shader asks of a material: the layout of its values, and the names of its textures.

use naga::{AddressSpace, ArraySize, ImageClass, ImageDimension, Module, ScalarKind, TypeInner};
use wigeon_core::{Error, Result};
use wigeon_model::Material;

/// The type of one value in a uniform block.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Shape {
    /// Four bytes.
    Number(ScalarKind),
    /// A vector, a matrix's columns, or an array.
    List { item: Box<Shape>, count: usize, stride: usize },
    /// Each field's name, offset and type.
    Struct(Vec<(String, usize, Shape)>),
}

#[derive(Debug, PartialEq)]
pub(crate) struct Interface {
    pub(crate) values: Shape,
    pub(crate) value_bytes: usize,
    /// Each texture's name and slot.
    pub(crate) textures: Vec<(String, usize)>,
}

/// Why a shader's bindings suit no material, and where.
pub(crate) type Misfit = (Error, naga::Span);

impl Interface {
    pub(crate) fn of(module: &Module) -> Result<Self, Misfit> {
        let mut interface = Self { values: Shape::Struct(Vec::new()), value_bytes: 0, textures: Vec::new() };
        for (handle, global) in module.global_variables.iter() {
            let Some(place) = global.binding.as_ref().filter(|place| place.group == Material::GROUP) else {
                continue;
            };
            let name = global.name.clone().unwrap_or_default();
            interface.add(module, global, place.binding as usize).map_err(|error| {
                (error.about(format_args!("`{name}`")), module.global_variables.get_span(handle))
            })?;
        }
        Ok(interface)
    }

    fn add(&mut self, module: &Module, global: &naga::GlobalVariable, binding: usize) -> Result {
        const COLORS: ImageClass = ImageClass::Sampled { kind: ScalarKind::Float, multi: false };
        let is_slot = (1..=2 * Material::MAX_TEXTURES).contains(&binding);
        match module.types[global.ty].inner {
            TypeInner::Struct { span, .. } if binding == 0 && global.space == AddressSpace::Uniform => {
                let limit = Material::MAX_VALUE_BYTES;
                if span as usize > limit {
                    return Err(Error::new(format!("it takes {span} bytes, and a material holds {limit}"))
                        .with_fix("move the large arrays into a texture"));
                }
                (self.values, self.value_bytes) = (shape_of(module, global.ty)?, span as usize);
            }
            TypeInner::Image { dim: ImageDimension::D2, arrayed: false, class: COLORS }
                if is_slot && !binding.is_multiple_of(2) =>
            {
                self.textures.push((global.name.clone().unwrap_or_default(), binding / 2));
            }
            TypeInner::Sampler { comparison: false } if is_slot && binding.is_multiple_of(2) => {}
            _ => {
                return Err(Error::new(format!("a material has nothing of this type at binding {binding}")).with_fix(
                    "put a uniform struct at 0, and a `texture_2d<f32>` at 1, 3, … 13, each with its sampler after it",
                ));
            }
        }
        Ok(())
    }
}

fn shape_of(module: &Module, ty: naga::Handle<naga::Type>) -> Result<Shape> {
    let list = |item, count: usize, stride: usize| Shape::List { item: Box::new(item), count, stride };
    let vector = |size: naga::VectorSize, kind| list(Shape::Number(kind), size as usize, 4);
    Ok(match module.types[ty].inner {
        TypeInner::Scalar(scalar) if scalar.width == 4 => Shape::Number(scalar.kind),
        TypeInner::Vector { size, scalar } if scalar.width == 4 => vector(size, scalar.kind),
        TypeInner::Matrix { columns, rows, scalar } if scalar.width == 4 => {
            list(vector(rows, scalar.kind), columns as usize, 4 * (rows as usize).next_power_of_two())
        }
        TypeInner::Array { base, size: ArraySize::Constant(count), stride } => {
            list(shape_of(module, base)?, count.get() as usize, stride as usize)
        }
        TypeInner::Struct { ref members, .. } => {
            let field = |it: &naga::StructMember| {
                Ok((it.name.clone().unwrap_or_default(), it.offset as usize, shape_of(module, it.ty)?))
            };
            Shape::Struct(members.iter().map(field).collect::<Result<_>>()?)
        }
        _ => {
            return Err(Error::new("a material's values are made of 32-bit numbers")
                .with_fix("use `f32`, `i32` and `u32`"));
        }
    })
}
