//! The `Script` component, whose fields are declared by its Luau files and not by a type.

use egui::Ui;
use lucide_icons::Icon;
use wigeon::assets::{AssetPath, Handle};
use wigeon::data::{FieldPath, Value};
use wigeon::reflect::{ASSET_KEY, ENTITY_KEY, Reflect};
use wigeon::script::Module;

use super::note;
use crate::console::Severity;
use crate::form::{Change, Form, Slot};
use crate::widgets;

pub(super) fn show(ui: &mut Ui, form: &mut Form, data: &Value) {
    let (whole, blank) = (FieldPath::from_iter(["Script"]), [Value::map([("source", Value::Null)])]);
    let given = data.as_list().unwrap_or(std::slice::from_ref(data));
    let scripts = if given.is_empty() { &blank } else { given };
    // A file writes one script as an object, and several as a list.
    let set_all = |mut scripts: Vec<Value>| {
        let value = if scripts.len() == 1 { scripts.remove(0) } else { scripts.into() };
        Change::Set { path: whole.clone(), value }
    };
    for (at, script) in scripts.iter().enumerate() {
        let path = if data.as_list().is_some() { whole.child(at) } else { whole.clone() };
        let (source, first) = (script.get("source").unwrap_or(&Value::Null), form.changes.len());
        let label = if scripts.len() == 1 { "Source".into() } else { format!("Source {}", at + 1) };
        form.show(ui, &Slot::new(&label, path.child("source"), source, Handle::<Module>::type_info()));
        // Another file has other fields, and none takes the script away.
        if let Some(change) = form.changes.split_off(first).pop() {
            let new = change
                .value_for(data)
                .filter(|it| !it.is_null())
                .map(|source| Value::map([("source", source)]));
            let mut scripts = scripts.to_vec();
            scripts.splice(at..=at, new);
            form.changes.push(if form.is_override && matches!(change, Change::Reset(_)) {
                change
            } else {
                set_all(scripts)
            });
        }
        let is_shared = form.others.iter().all(|other| other.at(&path.child("source")) == Some(source));
        if let Some(source) = source.as_str().and_then(|it| AssetPath::new(it).ok()).filter(|_| is_shared) {
            fields(ui, form, &source, &path.child("fields"), script.get("fields").unwrap_or(&Value::Null));
        }
    }
    let is_filled = scripts.last().and_then(|script| script.get("source")).is_some_and(|it| !it.is_null());
    if is_filled && widgets::quiet_button(ui, Icon::Plus, "Add another script").clicked() {
        form.changes.push(set_all([scripts, &blank].concat()));
    }
}

fn fields(ui: &mut Ui, form: &mut Form, source: &AssetPath, path: &FieldPath, given: &Value) {
    let project = &form.workspace.project;
    let declared = match (project.index.get(source).map(|info| &info.error), project.scripts.of(source)) {
        (None, _) => return,
        (Some(Some(error)), _) => return note(ui, Severity::Error.look(), error),
        (_, Err(error)) => return note(ui, Severity::Error.look(), error),
        (_, Ok(declared)) => declared,
    };
    // The others are compared with their defaults filled in too.
    let with_defaults = |other: &Value| {
        let mut other = other.clone();
        for (name, default) in declared.iter() {
            let field = crate::values::slot(&mut other, path.child(name.as_str()).steps());
            field.filter(|it| it.is_null()).into_iter().for_each(|field| *field = default.clone());
        }
        other
    };
    let others: Vec<_> = form.others.iter().map(with_defaults).collect();
    let mut inner = Form::new(form.workspace, form.written);
    (inner.others, inner.is_override) = (&others, form.is_override);
    for (name, default) in declared.iter() {
        let mark = [ENTITY_KEY, ASSET_KEY].into_iter().find(|mark| default.get(mark).is_some());
        let value = match (given.get(name), mark) {
            (Some(bare @ (Value::Text(_) | Value::Null)), Some(mark)) => Value::map([(mark, bare.clone())]),
            (given, _) => given.unwrap_or(default).clone(),
        };
        let field = path.child(name.as_str());
        inner.show(ui, &Slot::untyped(name, field.clone(), &value));
        // A part of a table cannot be set where the scene does not give that table yet.
        for change in inner.changes.iter_mut().filter(|it| it.path().steps().starts_with(field.steps())) {
            match change {
                Change::SetAxis { path, otherwise, .. } if *path == field => otherwise.clone_from(default),
                _ if *change.path() == field => {}
                _ => {
                    let (mut table, within) = (value.clone(), &change.path().steps()[field.steps().len()..]);
                    let part = crate::values::slot(&mut table, within).zip(change.value_for(&Value::Null));
                    part.into_iter().for_each(|(part, new)| *part = new);
                    *change = Change::Set { path: field.clone(), value: table };
                }
            }
        }
    }
    for (name, value) in
        given.as_map().into_iter().flatten().filter(|(name, _)| declared.iter().all(|it| it.0 != **name))
    {
        inner.show(ui, &Slot::untyped(name, path.child(name.as_str()), value));
        note(ui, Severity::Warning.look(), format!("The script does not declare `{name}`"));
    }
    form.changes.append(&mut inner.changes);
    form.asset_to_show = inner.asset_to_show.or(form.asset_to_show.take());
}
