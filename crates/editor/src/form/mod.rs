//! Rows of fields for any reflected type: components, import settings and materials alike.
//!
//! A form shows data as a file would hold it, and only lists the [`Change`]s that a person makes.
//! Whoever shows it decides what they come to, so merely looking can change nothing.

mod colors;
mod compound;
mod controls;
mod curves;
mod leaves;
mod references;

use egui::{Id, Rect, Response, Sense, Ui, pos2, vec2};
use lucide_icons::Icon;
use wigeon::data::{FieldPath, Step, Value};
use wigeon::reflect::{Field, Kind, Limits, NoLinks, Reflect, TypeInfo, to_value};

pub(crate) use self::controls::{check_box, drop_down};
use crate::Workspace;
use crate::theme::{self, ROW};
use crate::values::{self, in_words};
use crate::widgets::{self, paint_icon, paint_text};

/// A field whose docs end so is state, not a setting, and is left out.
const KEPT_BY_THE_ENGINE: &str = "The engine keeps it.";
const INDENT: f32 = 12.0;

#[derive(Clone)]
pub(crate) enum Change {
    Set {
        path: FieldPath,
        value: Value,
    },
    /// One number of a vector, so that each selected entity keeps its others. One whose data lacks
    /// the vector starts from `otherwise`.
    SetAxis {
        path: FieldPath,
        axis: usize,
        value: Value,
        otherwise: Value,
    },
    /// Takes back what the file says of it.
    Reset(FieldPath),
}

impl Change {
    pub(crate) fn path(&self) -> &FieldPath {
        let (Self::Set { path, .. } | Self::SetAxis { path, .. } | Self::Reset(path)) = self;
        path
    }

    /// The value for its path, given all that something has now. `None` for a reset.
    pub(crate) fn value_for(&self, whole: &Value) -> Option<Value> {
        match self {
            Self::Reset(_) => None,
            Self::Set { value, .. } => Some(value.clone()),
            Self::SetAxis { path, axis, value, otherwise } => {
                let mut vector = whole.at(path).unwrap_or(otherwise).clone();
                *values::slot(&mut vector, &[Step::Index(*axis)])? = value.clone();
                Some(vector)
            }
        }
    }

    /// For an undo step: `Set clear color`.
    pub(crate) fn label(&self) -> String {
        let mut keys = self
            .path()
            .steps()
            .iter()
            .filter_map(|step| if let Step::Key(key) = step { Some(key) } else { None });
        let name = keys.rfind(|key| !key.starts_with('$')).map(|key| in_words(key).to_lowercase());
        format!(
            "{} {}",
            if matches!(self, Self::Reset(_)) { "Reset" } else { "Set" },
            name.unwrap_or_default()
        )
    }
}

/// One part of the data, and what is known about it.
#[derive(Clone)]
pub(crate) struct Slot<'v> {
    pub(crate) label: String,
    pub(crate) path: FieldPath,
    pub(crate) value: &'v Value,
    pub(crate) info: &'static TypeInfo,
    pub(crate) docs: &'static str,
    unit: &'static str,
    limits: Limits,
    /// Whether a file can leave it out. It cannot leave out a part of a list or of an enum's data.
    can_be_reset: bool,
    /// What screen readers and tests call it: the label, after that of the part that it lies in.
    name: String,
}

impl<'v> Slot<'v> {
    pub(crate) fn new(label: &str, path: FieldPath, value: &'v Value, info: &'static TypeInfo) -> Self {
        let (label, name) = (label.to_owned(), label.to_owned());
        Self { label, name, path, value, info, docs: "", unit: "", limits: Limits::NONE, can_be_reset: true }
    }

    /// Data of no type, whose fields are chosen by what it holds.
    pub(crate) fn untyped(key: &str, path: FieldPath, value: &'v Value) -> Self {
        Self::new(&in_words(key), path, value, Value::type_info())
    }

    fn field(&self, field: &Field, value: &'v Value, is_nested: bool) -> Self {
        let (label, path) = (in_words(field.name), self.path.child(field.name));
        let name = if is_nested { format!("{} {}", self.name, label.to_lowercase()) } else { label.clone() };
        let Field { docs, unit, limits, .. } = *field;
        Self {
            label,
            name,
            path,
            value,
            info: (field.info)(),
            docs,
            unit,
            limits,
            can_be_reset: self.can_be_reset,
        }
    }

    fn item(&self, step: impl Into<Step>, label: String, value: &'v Value, info: &'static TypeInfo) -> Self {
        let (name, path) = (format!("{} {label}", self.name), self.path.child(step));
        Self { label, name, path, value, info, docs: "", can_be_reset: false, ..self.clone() }
    }
}

/// Where the parts of one row are.
struct Row {
    label: Response,
    widget: Rect,
}

pub(crate) struct Form<'a> {
    pub(crate) workspace: &'a Workspace,
    /// The data of the others that are selected, to tell where they differ.
    pub(crate) others: &'a [Value],
    /// What the file itself says. Those fields can be reset.
    pub(crate) written: &'a Value,
    /// Whether that overrides a prefab.
    pub(crate) is_override: bool,
    pub(crate) changes: Vec<Change>,
    /// An asset that the user wants to go to.
    pub(crate) asset_to_show: Option<wigeon::assets::AssetPath>,
    depth: usize,
}

impl<'a> Form<'a> {
    pub(crate) fn new(workspace: &'a Workspace, written: &'a Value) -> Self {
        Self {
            workspace,
            others: &[],
            written,
            is_override: false,
            changes: Vec::new(),
            asset_to_show: None,
            depth: 0,
        }
    }

    /// The fields of a struct, with no row for the struct itself.
    pub(crate) fn fields(&mut self, ui: &mut Ui, slot: &Slot) {
        match slot.info.kind {
            Kind::Struct(fields) => self.named_fields(ui, slot, fields, false),
            _ => self.show(ui, slot),
        }
    }

    fn named_fields(&mut self, ui: &mut Ui, slot: &Slot, fields: &[Field], is_nested: bool) {
        for field in fields.iter().filter(|field| !field.docs.trim_end().ends_with(KEPT_BY_THE_ENGINE)) {
            slot.value.get(field.name).inspect(|value| self.show(ui, &slot.field(field, value, is_nested)));
        }
    }

    /// One part, in as many rows as it needs.
    pub(crate) fn show(&mut self, ui: &mut Ui, slot: &Slot) {
        let row = self.row(ui, slot);
        self.fill(ui, slot, &row);
    }

    /// A row for text that is not a field.
    pub(crate) fn fact(ui: &mut Ui, label: &str, text: &str) {
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW - 3.0));
        let (left, right) = rect.split_left_right_at_x(column(rect));
        paint_text(ui, left.with_min_x(left.left() + 14.0), label, theme::BODY, theme::WEAK);
        paint_text(ui, right, text, theme::BODY, theme::TEXT);
        widgets::named(
            ui.interact(rect, ui.make_persistent_id(label), Sense::hover()),
            &format!("{label}: {text}"),
        );
    }

    fn id(&self, ui: &Ui, slot: &Slot) -> Id {
        ui.make_persistent_id(&slot.path)
    }

    fn set(&mut self, slot: &Slot, value: impl Into<Value>) {
        self.changes.push(Change::Set { path: slot.path.clone(), value: value.into() });
    }

    fn is_mixed(&self, path: &FieldPath, value: &Value) -> bool {
        self.others.iter().any(|other| other.at(path) != Some(value))
    }

    fn nested(&mut self, contents: impl FnOnce(&mut Self)) {
        self.depth += 1;
        contents(self);
        self.depth -= 1;
    }

    /// Makes room for a row, and draws its label, and the way back if the file sets it.
    fn row(&mut self, ui: &mut Ui, slot: &Slot) -> Row {
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW));
        let (left, widget) = rect.split_left_right_at_x(column(rect));
        let is_set = slot.can_be_reset && self.written.at(&slot.path).is_some();
        let text = left.with_min_x(left.left() + 14.0 + INDENT * self.depth.min(4) as f32);
        let shows_reset = is_set && (self.is_override || ui.rect_contains_pointer(rect));
        let room = text.with_max_x(left.right() - if shows_reset { 20.0 } else { 3.0 });
        let color = match (is_set, self.is_override) {
            (true, true) => theme::PREFAB,
            (true, false) => theme::TEXT,
            (false, _) => theme::WEAK,
        };
        paint_text(ui, room, &slot.label, theme::BODY, color);
        if is_set && self.is_override {
            ui.painter().rect_filled(
                rect.with_max_x(rect.left() + 2.0).shrink2(vec2(0.0, 2.0)),
                1,
                theme::PREFAB,
            );
        }

        let label = ui.interact(left, self.id(ui, slot).with("label"), Sense::CLICK);
        let label =
            widgets::named(label, &format!("{} field", slot.name)).on_hover_ui(|ui| tooltip(ui, slot));
        let verb = if self.is_override { "Revert" } else { "Reset" };
        if is_set {
            let place = Rect::from_center_size(pos2(left.right() - 11.0, left.center().y), vec2(18.0, ROW));
            let reset = widgets::named(
                ui.interact(place, label.id.with("reset"), Sense::CLICK),
                &format!("{verb} {}", slot.name),
            );
            let color = if reset.hovered() { theme::TEXT } else { theme::FAINT };
            if shows_reset {
                paint_icon(ui, place.center(), Icon::RotateCcw, 12.0, color);
            }
            if reset
                .on_hover_text(if self.is_override {
                    "Revert to the prefab's"
                } else {
                    "Reset to the default"
                })
                .clicked()
            {
                self.changes.push(Change::Reset(slot.path.clone()));
            }
        }
        Row { label, widget }
    }
}

/// Where labels end and fields start.
fn column(row: Rect) -> f32 {
    (row.left() + (row.width() * 0.41).clamp(84.0, 200.0)).round()
}

fn tooltip(ui: &mut Ui, slot: &Slot) {
    ui.label(egui::RichText::new(slot.path.to_string()).monospace().color(theme::ACCENT));
    let docs = if slot.docs.is_empty() { slot.info.docs } else { slot.docs };
    if !docs.is_empty() {
        ui.label(prose(docs));
    }
    if slot.limits != Limits::NONE {
        ui.weak(format!("It takes {}.", slot.limits));
    }
}

/// A doc comment, without the line ends and marks that it has for the code's sake.
pub(crate) fn prose(docs: &str) -> String {
    let paragraphs = docs.trim().split("\n\n").map(|it| it.split_whitespace().collect::<Vec<_>>().join(" "));
    paragraphs.collect::<Vec<_>>().join("\n\n").replace("[`", "").replace("`]", "").replace('`', "")
}

pub(crate) fn default_of(info: &TypeInfo) -> Value {
    to_value(&*(info.default)(), &NoLinks)
}
