//! The files that the inspector edits in place: a source's `.meta` file, and a material.
//!
//! A change is written when its gesture ends, and the cook takes it from there.

use std::path::PathBuf;

use egui::Ui;
use lucide_icons::Icon;
use wigeon::assets::kinds::{Shader, Texture};
use wigeon::assets::{AssetPath, Handle};
use wigeon::data::{FieldPath, Value};
use wigeon::model::{BlendMode, Material, StandardMaterial, StandardTextures, StandardValues};
use wigeon::reflect::{self, ExactLinks, NoLinks, Reflect, to_value};
use wigeon::{Error, Result};
use wigeon_cook::ImportSettings;
use wigeon_cook::processors::material::blank_material;

use super::{note, section};
use crate::console::Severity;
use crate::form::{Change, Form, Slot};
use crate::project::{AssetInfo, FileChange};
use crate::values::{self, DataFile};
use crate::{Workspace, icons, theme};

/// What a material has whatever its shader.
#[derive(Default, Reflect)]
struct Surface {
    /// A shader of the game's own. Default: the standard one.
    shader: Handle<Shader>,
    /// How it covers what lies behind it.
    blend: BlendMode,
    /// Draws the backs of triangles, lit as fronts.
    two_sided: bool,
}

/// Each field, whether the file gives it or not.
enum Fields {
    Import(ImportSettings),
    Material { all: Value, is_standard: bool },
}

pub(super) struct Settings {
    asset: AssetPath,
    file: PathBuf,
    data: DataFile,
    fields: Fields,
    /// The label of a change that has yet to be written.
    draft: Option<String>,
}

impl Settings {
    pub(super) fn read(info: &AssetInfo, workspace: &Workspace) -> Result<Self> {
        let is_material = info.path.as_str().to_ascii_lowercase().ends_with(".material.json");
        let file = if is_material { info.file.clone() } else { ImportSettings::file_for(&info.file) };
        let bytes = if file.exists() {
            std::fs::read(&file).map_err(|it| Error::io(&file, &it))?
        } else {
            Vec::new()
        };
        let mut data = DataFile::parse(&bytes)
            .map_err(|error| error.in_file(file.file_name().unwrap_or_default().display()))?;
        let fields = if is_material {
            material(&mut data.value, workspace)
        } else {
            import(&info.path, &data, workspace)?
        };
        Ok(Self { asset: info.path.clone(), file, data, fields, draft: None })
    }

    pub(super) fn has_draft(&self) -> bool {
        self.draft.is_some()
    }

    pub(super) fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let mut form = Form::new(workspace, &self.data.value);
        match &self.fields {
            Fields::Import(settings) if settings.info.fields().is_empty() => {}
            Fields::Import(settings) => {
                if section(ui, (Icon::Import, theme::WEAK), "Import settings").1 {
                    form.fields(ui, &Slot::new("", FieldPath::new(), &settings.values, settings.info));
                }
            }
            Fields::Material { all, is_standard } => material_form(ui, &mut form, all, *is_standard),
        }
        let Form { changes, asset_to_show, .. } = form;
        for change in changes {
            let outcome = self.change(&change, workspace);
            workspace.checked(outcome);
        }
        asset_to_show.inspect(|path| workspace.show_asset(path, None));
    }

    fn change(&mut self, change: &Change, workspace: &Workspace) -> Result {
        let (Fields::Import(ImportSettings { values: all, .. }) | Fields::Material { all, .. }) =
            &self.fields;
        let (mut data, path) = (self.data.clone(), change.path());
        match change.value_for(all) {
            Some(value) if values::slot(&mut data.value.clone(), path.steps()).is_some() => {
                values::slot(&mut data.value, path.steps())
                    .into_iter()
                    .for_each(|slot| *slot = value.clone());
            }
            // It lies in a list that the file does not have yet, so that whole setting is written.
            Some(value) => {
                let (mut all, top) = (all.clone(), FieldPath::from_iter(path.steps().first().cloned()));
                all.at_mut(path).into_iter().for_each(|slot| *slot = value.clone());
                values::slot(&mut data.value, top.steps())
                    .zip(all.at(&top))
                    .into_iter()
                    .for_each(|(to, from)| *to = from.clone());
            }
            None => values::remove(&mut data.value, path),
        }
        self.fields = match self.fields {
            Fields::Import(_) => import(&self.asset, &data, workspace)?,
            Fields::Material { .. } => {
                // Another shader has other values and textures.
                if path.to_string() == "shader" {
                    ["values", "textures"]
                        .iter()
                        .for_each(|key| values::remove(&mut data.value, &FieldPath::from_iter([*key])));
                }
                let fields = material(&mut data.value, workspace);
                self.show_at_once(&fields, workspace)?;
                fields
            }
        };
        (self.data, self.draft) = (data, Some(format!("{} of {}", change.label(), self.asset.file_name())));
        workspace.ctx.request_repaint();
        Ok(())
    }

    /// The standard material follows a drag in every view, without waiting for the cook.
    fn show_at_once(&self, fields: &Fields, workspace: &Workspace) -> Result {
        let Fields::Material { all, is_standard: true } = fields else { return Ok(()) };
        let (assets, mut standard) = (&workspace.project.assets, StandardMaterial::default());
        let parts: [(&str, &mut dyn Reflect); 4] = [
            ("blend", &mut standard.blend),
            ("two_sided", &mut standard.two_sided),
            ("values", &mut standard.values),
            ("textures", &mut standard.textures),
        ];
        for (key, part) in parts {
            let problems =
                reflect::apply(part, all.get(key).unwrap_or(&Value::Null), &ExactLinks(Some(assets))).err();
            problems
                .into_iter()
                .flatten()
                .find(|it| !it.is_unknown_field)
                .map_or(Ok(()), |it| Err(Error::from(it)))?;
        }
        assets.replace(&assets.request::<Material>(&self.asset), standard.into());
        Ok(())
    }

    /// A material with a shader of its own is seen only through the cook, so that is written in mid-drag too.
    pub(super) fn write_draft(&mut self, workspace: &mut Workspace) {
        let can_wait = !matches!(self.fields, Fields::Material { is_standard: false, .. });
        if let Some(label) =
            self.draft.take_if(|_| !can_wait || !workspace.ctx.input(|it| it.pointer.any_down()))
        {
            let mut data = self.data.clone();
            let is_bare = |texture: &&mut Value| {
                texture.as_map().is_some_and(|it| it.len() == 1 && it.contains_key("source"))
            };
            textures(&mut data.value)
                .filter(is_bare)
                .for_each(|it| *it = it.get("source").cloned().unwrap_or_default());
            let says_nothing = matches!(self.fields, Fields::Import(_)) && data.is_blank();
            let bytes = (!says_nothing).then(|| data.to_bytes());
            if !workspace.change_file(&label, FileChange::Write { file: self.file.clone(), bytes }) {
                // So that the file is read again, and the fields show what it really holds.
                workspace.files.revision += 1;
            }
        }
    }
}

fn import(path: &AssetPath, data: &DataFile, workspace: &Workspace) -> Result<Fields> {
    let project = &workspace.project;
    Ok(Fields::Import(ImportSettings::of(&project.source, &project.desc.processors, path, &data.to_bytes())?))
}

fn textures(material: &mut Value) -> impl Iterator<Item = &mut Value> {
    let textures = material.as_map_mut().and_then(|fields| fields.get_mut("textures")?.as_map_mut());
    textures.into_iter().flat_map(|textures| textures.values_mut())
}

/// It also spells out the textures of `written` that are a bare path.
fn material(written: &mut Value, workspace: &Workspace) -> Fields {
    for texture in textures(written).filter(|texture| texture.as_map().is_none()) {
        *texture = Value::map([("source", std::mem::take(texture))]);
    }
    let shader = written.get("shader").and_then(Value::as_str).filter(|path| !path.is_empty());
    let blank = match shader {
        Some(path) => {
            let assets = &workspace.project.assets;
            let shader = assets.load::<Shader>(path).ok().and_then(|handle| assets.get(&handle));
            shader.and_then(|shader| blank_material(&shader).ok()).unwrap_or_else(|| Value::map::<&str>([]))
        }
        None => Value::map([
            ("values", to_value(&StandardValues::default(), &NoLinks)),
            ("textures", to_value(&StandardTextures::default(), &NoLinks)),
        ]),
    };
    let mut all = to_value(&Surface::default(), &NoLinks);
    [&blank, &*written].into_iter().for_each(|layer| values::overlay(&mut all, layer));
    Fields::Material { all, is_standard: shader.is_none() }
}

fn material_form(ui: &mut Ui, form: &mut Form, all: &Value, is_standard: bool) {
    if section(ui, icons::of_asset("material"), "Surface").1 {
        form.fields(ui, &Slot::new("", FieldPath::new(), all, Surface::type_info()));
    }
    for (title, key, look, info) in [
        ("Values", "values", (Icon::SlidersHorizontal, theme::WEAK), StandardValues::type_info()),
        ("Textures", "textures", icons::of_asset("texture"), StandardTextures::type_info()),
    ] {
        let (path, data) = (FieldPath::from_iter([key]), all.get(key).unwrap_or(&Value::Null));
        if !section(ui, look, title).1 {
            continue;
        } else if is_standard {
            form.fields(ui, &Slot::new(title, path, data, info));
            continue;
        }
        for (name, value) in data.as_map().into_iter().flatten() {
            let (path, source) = (path.child(name.as_str()), value.get("source").unwrap_or(&Value::Null));
            let texture = || {
                Slot::new(
                    &values::in_words(name),
                    path.child("source"),
                    source,
                    Handle::<Texture>::type_info(),
                )
            };
            form.show(
                ui,
                &if key == "textures" { texture() } else { Slot::untyped(name, path.clone(), value) },
            );
        }
        if data.as_map().is_none_or(|it| it.is_empty()) {
            note(ui, Severity::Info.look(), "The shader has none");
        }
    }
}
