//! `wigeon check`

mod prefabs;
mod rigs;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::ExitCode;

use serde_json::json;
use wigeon::physics::{Collider2d, Collider3d, Joint2d, Joint3d};
use wigeon_assets::kinds::{PhysicsSettings, Texture};
use wigeon_assets::{Asset, AssetPath, Assets, Vfs};
use wigeon_cook::processors::material::check_material_textures;
use wigeon_cook::processors::overrides::Override;
use wigeon_cook::processors::scene::SceneProcessor;
use wigeon_cook::{Cook, CookDesc, PROJECT_FILE, Project, Report};
use wigeon_core::data::{FieldPath, Value, parse_json};
use wigeon_core::{Error, Errors, Result};
use wigeon_scene::{Document, Scene, check_asset_references, check_components, is_scene};
use wigeon_script::{Module, Scripts};

use self::prefabs::Prefabs;
use self::rigs::Rigs;
use crate::Tools;
use crate::cooking::{cook_with_progress, open_project};
use crate::output::{counted, print, status};

/// Finds all errors in a project's content, with file and line
#[derive(clap::Args)]
#[command(after_help = "Example:
  wigeon check --strict")]
pub(crate) struct Check {
    /// The project's folder [default: the one you are in]
    pub(super) project: Option<PathBuf>,
    /// Checks one target of wigeon.toml [default: all]
    #[arg(long, value_name = "NAME")]
    target: Option<String>,
    /// Fails on warnings too
    #[arg(long)]
    strict: bool,
    /// Prints the errors and warnings as JSON
    #[arg(long)]
    json: bool,
}

/// By file and line, and each once however many targets have it.
#[derive(Default)]
pub(super) struct Findings {
    pub(super) errors: BTreeSet<Error>,
    pub(super) warnings: BTreeSet<Error>,
    assets: usize,
}

impl Check {
    pub(crate) fn run(self, tools: &Tools) -> Result<ExitCode> {
        let mut findings = Findings::default();
        let stopped_by = self.check(tools, &mut findings).err();
        findings.errors.extend(stopped_by.into_iter().flatten());
        findings.log();

        let Findings { errors, warnings, assets } = findings;
        if errors.iter().any(|error| error.cause().contains("unknown component")) {
            log::info!("A Rust game's own components are known only to its own development program.");
        }
        let counts = [counted(errors.len(), "error"), counted(warnings.len(), "warning")];
        log::info!("Checked {}: {}", counted(assets, "asset"), counts.join(", "));
        if self.json {
            print(json!({ "assets": assets, "errors": to_json(&errors), "warnings": to_json(&warnings) }))?;
        }
        Ok(status(errors.len() + if self.strict { warnings.len() } else { 0 }))
    }

    fn check(&self, tools: &Tools, findings: &mut Findings) -> Result<(), Errors> {
        let project = open_project(self.project.as_deref())?;
        let targets = self.target.as_deref().map_or_else(|| project.targets().collect(), |only| vec![only]);
        targets.into_iter().try_for_each(|target| findings.check(&project, target, tools))
    }
}

impl Findings {
    pub(super) fn check(&mut self, project: &Project, target: &str, tools: &Tools) -> Result<(), Errors> {
        let processors = tools.processors.clone().with(SceneProcessor::new(tools.registry.clone()).strict());
        let desc = CookDesc { target: target.into(), ..CookDesc::default() };
        let mut cook = Cook::new(project.clone(), &processors, desc);
        let outcome = Outcome { report: cook_with_progress(&mut cook)?, cooked: Assets::default() };
        outcome.cooked.vfs().mount(cook.assets(), Vfs::GAME);
        outcome.cooked.vfs().mount(wigeon_render::engine_pack()?, Vfs::ENGINE);
        self.add_report(&outcome.report);
        Ok(self.add_references(project, target, &outcome, tools)?)
    }

    pub(super) fn log(&self) {
        self.warnings.iter().for_each(|warning| log::warn!("{warning}"));
        self.errors.iter().for_each(|error| log::error!("{error}"));
    }

    fn add_report(&mut self, report: &Report) {
        self.assets = self.assets.max(report.assets());
        self.errors.extend(report.errors().into_iter().cloned());
        self.warnings.extend(report.warnings.iter().cloned());
    }

    /// A cook step knows only that a file is there. Whether it is packed, has the part that is
    /// named, and is of the right kind shows in the cook's results.
    fn add_references(
        &mut self,
        project: &Project,
        target: &str,
        outcome: &Outcome,
        tools: &Tools,
    ) -> Result {
        let reported = self.errors.iter().chain(&self.warnings);
        let reported: BTreeSet<_> = reported.map(|error| (error.file(), error.place())).collect();
        let mut found = Vec::new();
        let mut scripts = Scripts::new(&tools.api, &tools.registry, &outcome.cooked);
        scripts.on_print(|_| {});
        let physics = &project.settings().physics;
        let files = project.source_files(target)?;
        for (path, file) in &files {
            if !outcome.has_failed(path) && outcome.cooked.vfs().find(path.id())?.is_none() {
                continue;
            }
            let name = path.as_str();
            let read = || std::fs::read(file).map_err(|error| Error::io(file, &error));
            let judge_asset = |path: &AssetPath, kind: Option<&str>| outcome.judge(path, kind);
            let mut judge_component = |component: &str, data: &Value, is_override: bool| match component {
                "Script" => outcome.judge_script_fields(data, &mut scripts),
                "Environment" => outcome.judge_sky(data).into_iter().collect(),
                "Collider2d" => Collider2d::faults_in(data, is_override, physics),
                "Collider3d" => Collider3d::faults_in(data, is_override, physics),
                "Joint2d" => Joint2d::faults_in(data, is_override),
                "Joint3d" => Joint3d::faults_in(data, is_override),
                _ => Vec::new(),
            };
            if name.ends_with(".material.json") {
                found.extend(check_material_textures(name, &read()?, judge_asset));
            } else if name.ends_with(".navmesh.json") {
                found.extend(check_json(name, &read()?, |bake| judge_ignored_layers(bake, physics)));
            } else if name.ends_with(".tilemap.json") {
                let mut judge_override = |change: &Override| {
                    let script = Prefabs(&files).complete_script(change);
                    let faults =
                        judge_component(change.component, script.as_ref().unwrap_or(change.data), true);
                    let assets = change.assets(&tools.registry).into_iter().filter_map(|(at, path, kind)| {
                        Some((at, AssetPath::new(&path).and_then(|path| judge_asset(&path, kind)).err()?))
                    });
                    within(&change.at, faults).chain(assets).collect::<Vec<_>>()
                };
                found.extend(check_json(name, &read()?, |map| {
                    Override::all_in(map).iter().flat_map(&mut judge_override).collect()
                }));
            } else if is_scene(name) {
                let bytes = read()?;
                found.extend(check_asset_references(name, &bytes, &tools.registry, judge_asset));
                let scene = Document::parse(name, &bytes).unwrap_or_default();
                let rigs = Rigs { scene, cooked: outcome.cooked.vfs() };
                found.extend(check_components(name, &bytes, |component, data, id| match component {
                    "Animator" => id.and_then(|id| rigs.judge_animator(id, data)).unwrap_or_default(),
                    "Attachment" => id.and_then(|id| rigs.judge_attachment(id, data)).unwrap_or_default(),
                    _ => judge_component(component, data, id.is_none()),
                }));
                let mut judge_script = |change: &Override| {
                    let script = Prefabs(&files).complete_script(change)?;
                    Some(within(&change.at, judge_component("Script", &script, true)).collect::<Vec<_>>())
                };
                found.extend(check_json(name, &bytes, |scene| {
                    Override::all_in(scene).iter().filter_map(&mut judge_script).flatten().collect()
                }));
            }
        }
        found.retain(|error| !reported.contains(&(error.file(), error.place())));
        self.errors.extend(found);

        if let Some(start) = project.settings().start_scene_path()?
            && let Err(error) = outcome.judge(&start, Some(Scene::KIND.name()))
        {
            let error = project.locate("start_scene", error.about("start_scene"));
            // To a cook, a missing start scene is only a warning.
            self.warnings
                .retain(|warning| (warning.file(), warning.place()) != (error.file(), error.place()));
            self.errors.insert(error);
        }
        for (at, path, kind) in project.settings().named_assets() {
            if let Err(error) = AssetPath::new(path).and_then(|path| outcome.judge(&path, Some(kind))) {
                self.errors.insert(project.locate_field(&at, error.about(&at)));
            }
        }
        Ok(())
    }
}

type Fault = (FieldPath, Error);

/// Gives each of `judge`'s complaints its file and line. A file that is not JSON has its own error.
fn check_json(name: &str, bytes: &[u8], judge: impl FnOnce(&Value) -> Vec<Fault>) -> Vec<Error> {
    let Ok(parsed) = parse_json(bytes) else { return Vec::new() };
    let locate = |(at, error): Fault| error.about(&at).at(parsed.place(&at)).in_file(name);
    judge(&parsed.value).into_iter().map(locate).collect()
}

fn within(part: &FieldPath, faults: Vec<Fault>) -> impl Iterator<Item = Fault> {
    faults.into_iter().map(|(field, error)| (part.join(&field), error))
}

fn judge_ignored_layers(bake: &Value, physics: &PhysicsSettings) -> Vec<Fault> {
    let layers = bake.get("ignore").and_then(Value::as_list).unwrap_or_default().iter().enumerate();
    let judge = |(index, layer): (usize, &Value)| {
        Some((FieldPath::from_iter(["ignore"]).child(index), physics.layer_bit(layer.as_str()?).err()?))
    };
    layers.filter_map(judge).collect()
}

/// What came of cooking one target.
struct Outcome {
    report: Report,
    cooked: Assets,
}

impl Outcome {
    /// Whether the source of `path`, which may name a part, could not be cooked.
    fn has_failed(&self, path: &AssetPath) -> bool {
        let failed = |path: &str| self.report.failed.binary_search_by_key(&path, |asset| &asset.path).is_ok();
        failed(path.as_str()) || failed(path.whole().as_str())
    }

    /// Holds the `data` of a `Script` component against the fields that its scripts declare.
    fn judge_script_fields(&self, data: &Value, scripts: &mut Scripts) -> Vec<Fault> {
        let attached: Vec<_> = match data.as_list() {
            Some(list) => (0..).map(|index: usize| FieldPath::from_iter([index])).zip(list).collect(),
            None => vec![(FieldPath::new(), data)],
        };
        let mut faults = Vec::new();
        for (place, script) in attached {
            let source = script.get("source").and_then(|source| AssetPath::new(source.as_str()?).ok());
            // One that is missing or broken has its own error.
            let source =
                source.filter(|it| !self.has_failed(it) && self.judge(it, Some(Module::KIND.name())).is_ok());
            if let (Some(source), Some(fields)) = (source, script.get("fields")) {
                let placed =
                    |(name, error): (String, Error)| (place.child("fields").child(name.as_str()), error);
                faults.extend(scripts.check_fields(&source, fields).into_iter().map(placed));
            }
        }
        faults
    }

    /// Holds the `data` of an `Environment` against what the cook made of its panorama.
    fn judge_sky(&self, data: &Value) -> Option<Fault> {
        let sky = AssetPath::new(data.get("sky")?.as_str()?).ok()?;
        // One that is missing or no picture has its own error.
        self.judge(&sky, Some(Texture::KIND.name())).ok()?;
        self.judge(&AssetPath::new(&format!("{sky}#light")).ok()?, None).err()?;
        let error = Error::new(format!("`{sky}` was cooked without its light"));
        Some((FieldPath::from_iter(["sky"]), error.with_fix("set `sky` to true in its .meta file")))
    }

    fn judge(&self, path: &AssetPath, wanted: Option<&str>) -> Result {
        match (self.cooked.vfs().find(path.id())?, wanted) {
            (Some(found), Some(wanted)) if found.kind.name() != wanted => {
                let cause = format!("`{path}` is a {} asset, not a {wanted}", found.kind);
                Err(Error::new(cause).with_fix(format!("name a {wanted} here")))
            }
            (None, _) if !self.has_failed(path) => {
                let cooked = self.cooked.vfs().list()?;
                let failed = self.report.failed.iter().map(|asset| asset.path.as_str());
                let known = cooked.iter().map(|asset| asset.path.as_str()).chain(failed);
                let fix = match wigeon_core::suggest(path.as_str(), known) {
                    Some(near) => format!("did you mean `{near}`?"),
                    None => format!("correct the path, and see that {PROJECT_FILE} does not exclude it"),
                };
                Err(Error::new(format!("`{path}` is missing from the cooked assets")).with_fix(fix))
            }
            _ => Ok(()),
        }
    }
}

fn to_json(errors: &BTreeSet<Error>) -> serde_json::Value {
    let object = |error: &Error| {
        let (line, column) = error.place().map(|place| (place.line, place.column)).unzip();
        let path = error.file().unwrap_or_default();
        json!({ "path": path, "line": line, "column": column, "message": error.to_string() })
    };
    errors.iter().map(object).collect()
}
