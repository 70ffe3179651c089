//! Reflected types as Luau writes them.

use std::collections::BTreeMap;

use wigeon_core::Reflect;
use wigeon_core::math::Ease;
use wigeon_core::reflect::{Field, Kind, Limits, TypeInfo, Variant};

use super::built_in::TIMER_STEP;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Use {
    /// By a script, which may leave fields out.
    Given,
    Taken,
}

pub(super) struct Member {
    pub(super) name: String,
    /// Its type.
    pub(super) of: String,
    pub(super) docs: String,
}

impl Member {
    pub(super) fn new(name: &str, of: &str, docs: &str) -> Self {
        Self { name: name.into(), of: of.into(), docs: docs.into() }
    }

    /// Its name as a table's type must write it.
    pub(super) fn key(&self) -> String {
        const RESERVED: &str = "and break do else elseif end false for function if in local nil not or \
                                repeat return then true until while";
        let is_word = self.name.starts_with(|first: char| !first.is_ascii_digit())
            && self.name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
        let is_plain = is_word && !RESERVED.split(' ').any(|word| word == self.name);
        if is_plain { self.name.clone() } else { format!("[{:?}]", self.name) }
    }
}

pub(super) enum Shape {
    Fields(Vec<Member>),
    Choices(Vec<Member>),
}

pub(super) struct Types {
    /// The structs and enums that have been named, with their docs.
    pub(super) all: BTreeMap<String, (&'static str, Shape)>,
}

impl Types {
    pub(super) fn new() -> Self {
        let step = Shape::Fields(TIMER_STEP.map(|(name, of, docs)| Member::new(name, of, docs)).into());
        let mut types =
            Self { all: [("TimerStep".into(), ("A tween, or one step of a sequence.", step))].into() };
        types.name(Ease::type_info(), Use::Taken);
        types
    }

    pub(super) fn name(&mut self, info: &TypeInfo, usage: Use) -> String {
        match (info.kind, usage) {
            (Kind::Bool, _) => "boolean".into(),
            (Kind::Int { .. } | Kind::Float, _) => "number".into(),
            (Kind::Text | Kind::Asset(_) | Kind::AssetOrName(_), _) => "string".into(),
            (Kind::Vector(4), _) => "{ number }".into(),
            (Kind::Rotation, Use::Given) => "(vector | number)".into(),
            (Kind::Vector(_) | Kind::Rotation, _) => "vector".into(),
            (Kind::Entity, _) => "Entity".into(),
            (Kind::Option(inner), _) => optional(self.name(inner(), usage)),
            (Kind::List(item) | Kind::Array(item, _), _) => format!("{{ {} }}", self.name(item(), usage)),
            (Kind::Map(entry), _) => match self.name(entry(), usage).as_str() {
                // Luau fits no table that has a type of its own to `{ [string]: any }`.
                "any" => "({ [string]: any } | any)".into(),
                entry => format!("{{ [string]: {entry} }}"),
            },
            // A colour is read as a table, but mostly written as a string.
            (Kind::Color | Kind::Custom | Kind::Several(_), _) => "any".into(),
            (Kind::Struct(_) | Kind::Enum(_), _) => self.define(info, usage),
        }
    }

    /// Unlike an event's, a component's entity may be none, which scripts read and write as nil.
    pub(super) fn let_entities_be_nil(&mut self, component: &TypeInfo) {
        if let Some((_, Shape::Fields(fields))) = self.all.get_mut(component.name) {
            fields.iter_mut().filter(|field| field.of == "Entity").for_each(|field| field.of.push('?'));
        }
    }

    fn define(&mut self, info: &TypeInfo, usage: Use) -> String {
        let is_plain_enum = info.fields().is_empty() && info.variants().iter().all(|it| it.fields.is_empty());
        let usage = if is_plain_enum { Use::Taken } else { usage };
        let name = format!("{}{}", info.name, if usage == Use::Given { "Input" } else { "" });
        if !self.all.contains_key(&name) {
            // Entered first, so that a type which contains itself finds it.
            self.all.insert(name.clone(), (info.docs, Shape::Fields(Vec::new())));
            let shape = match info.kind {
                Kind::Enum(variants) => {
                    Shape::Choices(variants.iter().map(|it| self.choice(it, usage)).collect())
                }
                _ => Shape::Fields(info.fields().iter().map(|field| self.field(field, usage)).collect()),
            };
            self.all.insert(name.clone(), (info.docs, shape));
        }
        name
    }

    fn field(&mut self, field: &Field, usage: Use) -> Member {
        let (info, mut docs) = ((field.info)(), field.docs.to_owned());
        let range = (field.limits != Limits::NONE).then(|| field.limits.to_string());
        let color = matches!(info.kind, Kind::Color).then_some("a colour");
        let notes = [Some(field.unit).filter(|unit| !unit.is_empty()), range.as_deref(), color];
        if let notes @ [_, ..] = &notes.into_iter().flatten().collect::<Vec<_>>()[..] {
            docs = format!("{docs} ({})", notes.join(", "));
        }
        let of = self.name(info, usage);
        Member::new(field.name, &if usage == Use::Given { optional(of) } else { of }, docs.trim_start())
    }

    fn choice(&mut self, variant: &Variant, usage: Use) -> Member {
        let data = match variant.unnamed_field() {
            Some(field) => self.name((field.info)(), usage),
            None => {
                let fields = variant.fields.iter().map(|field| self.field(field, usage));
                let fields: Vec<_> = fields.map(|field| format!("{}: {}", field.key(), field.of)).collect();
                format!("{{ {} }}", fields.join(", "))
            }
        };
        let mut choice = Member::new(variant.name, &format!("{:?}", variant.name), variant.docs);
        if !variant.fields.is_empty() {
            choice.of = format!("{{ {}: {data} }}", choice.key());
        }
        choice
    }
}

pub(super) fn optional(name: String) -> String {
    if name.ends_with('?') { name } else { name + "?" }
}
