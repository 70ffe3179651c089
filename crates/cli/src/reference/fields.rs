//! Reflected types as tables, in the terms of the JSON files that hold them.

use std::collections::{BTreeMap, BTreeSet};

use wigeon_core::data::{Value, to_json};
use wigeon_core::reflect::{Field, Kind, Limits, NoLinks, TypeInfo, Variant, to_value};

use super::{link, table};

/// A longer default is left to the table of its own type.
const LONGEST_DEFAULT: usize = 40;

#[derive(Default)]
pub(super) struct Tables {
    /// The structs and enums that tables have linked to.
    linked: BTreeMap<&'static str, &'static TypeInfo>,
}

impl Tables {
    /// A type's docs, and its fields or choices.
    pub(super) fn of(&mut self, info: &'static TypeInfo) -> String {
        let docs = if info.docs.is_empty() { String::new() } else { format!("\n{}\n", info.docs) };
        let body = match info.kind {
            Kind::Struct(fields) => {
                let defaults = to_value(&*(info.default)(), &NoLinks);
                let rows = fields.iter().map(|field| self.field(field, defaults.get(field.name)));
                table(["Field", "Holds", "Default", "Meaning"], rows.collect())
            }
            Kind::Enum(variants) => {
                table(["Choice", "Meaning"], variants.iter().map(|variant| self.choice(variant)).collect())
            }
            _ => format!("\nIt holds: {}.\n", self.holds(info)),
        };
        docs + &body
    }

    /// A section for each type that has been linked to, but for those that `have_sections`.
    pub(super) fn appendix(mut self, have_sections: &[&TypeInfo]) -> String {
        let mut done: BTreeSet<_> = have_sections.iter().map(|info| info.name).collect();
        let mut sections = BTreeMap::new();
        while let Some((name, info)) = self.linked.pop_first() {
            if done.insert(name) {
                sections.insert(name, format!("\n### {name}\n{}", self.of(info)));
            }
        }
        "\n## Types\n".to_owned() + &sections.into_values().collect::<String>()
    }

    fn field(&mut self, field: &Field, default: Option<&Value>) -> [String; 4] {
        let default = default.map(|value| to_json(value).split_whitespace().collect::<Vec<_>>().join(" "));
        let (default, docs) = match default.filter(|text| text.len() <= LONGEST_DEFAULT) {
            Some(default) => (format!("`{default}`"), without_plain_default(field.docs)),
            None => (String::new(), field.docs),
        };
        [format!("`{}`", field.name), self.holds_within_limits(field), default, docs.into()]
    }

    fn choice(&mut self, variant: &Variant) -> [String; 2] {
        let (name, mut meaning) = (variant.name, variant.docs.to_owned());
        let written = match variant.unnamed_field() {
            Some(field) => format!("`{{ \"{name}\": … }}` of {}", self.holds_within_limits(field)),
            None if variant.fields.is_empty() => format!("`\"{name}\"`"),
            None => format!("`{{ \"{name}\": {{ … }} }}`"),
        };
        for field in variant.fields.iter().filter(|field| !field.name.is_empty()) {
            meaning += &format!("<br>`{}` ({}) {}", field.name, self.holds_within_limits(field), field.docs);
        }
        [written, meaning]
    }

    fn holds_within_limits(&mut self, field: &Field) -> String {
        let mut text = self.holds((field.info)());
        if !field.unit.is_empty() {
            text += &format!(", in {}", field.unit);
        }
        if field.limits != Limits::NONE {
            text += &format!(", {}", field.limits.to_string().trim_start_matches("a number "));
        }
        text
    }

    fn holds(&mut self, info: &'static TypeInfo) -> String {
        match info.kind {
            Kind::Bool => "flag".into(),
            Kind::Int { .. } => "integer".into(),
            Kind::Float => "number".into(),
            Kind::Text => "text".into(),
            Kind::Vector(length) => format!("{length} numbers"),
            Kind::Rotation => "degrees about X, Y and Z".into(),
            Kind::Color => "colour".into(),
            Kind::Entity => "entity's id".into(),
            Kind::Asset(kind) => format!("`{kind}` path"),
            Kind::AssetOrName(kind) => format!("`{kind}` path, or name"),
            Kind::Option(inner) => format!("optional {}", self.holds(inner())),
            Kind::List(item) => format!("list of {}", self.holds(item())),
            Kind::Array(item, length) => format!("{length} × {}", self.holds(item())),
            Kind::Map(entry) => format!("{} by name", self.holds(entry())),
            Kind::Several(item) => format!("one {} or a list", self.holds(item())),
            Kind::Custom => format!("`{}`", info.name),
            Kind::Struct(_) | Kind::Enum(_) => {
                self.linked.insert(info.name, info);
                link(info.name)
            }
        }
    }
}

/// Leaves out a closing "Default: 1.", which has a column of its own, but not one that explains.
fn without_plain_default(docs: &str) -> &str {
    match docs.rsplit_once("Default: ") {
        Some((before, default)) if !default.contains(char::is_whitespace) => before.trim_end(),
        _ => docs,
    }
}
