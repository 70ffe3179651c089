//! A project's folder and its `wigeon.toml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use wigeon_assets::kinds::GameSettings;
use wigeon_assets::{AssetPath, Folder};
use wigeon_core::data::{FieldPath, parse_toml};
use wigeon_core::reflect::Reflect;
use wigeon_core::{Error, Errors, Result};

use crate::confine;
use crate::globs::{Matcher, Pattern};
use crate::processor::NoSettings;
use crate::sources::{Role, read_source};
use crate::survey::Survey;
use crate::table::Node;

/// The file that makes a folder a project.
pub const PROJECT_FILE: &str = GameSettings::PATH;
/// The target that every project has.
pub const DEFAULT_TARGET: &str = "desktop";

const DEFAULT_INPUT: &str = "assets";
const CACHE_FOLDER: &str = ".wigeon";
const MAX_FILE_SIZE: u64 = 4 << 20;
/// The top-level keys that are the cook's own. All others belong to [`GameSettings`].
const KEYS: &[&str] = &["format", "inputs", "exclude", "rules", "targets", "cook", "ship"];
const SCOPE_KEYS: &[&str] = &["inputs", "exclude", "rules"];

/// The `[cook]` table.
#[derive(Clone, Debug, Reflect)]
pub(crate) struct CookSettings {
    /// Past this size, results that are no longer in use are dropped.
    #[reflect(unit = "MiB")]
    pub(crate) cache_limit_mib: u32,
    /// How long one asset may take.
    #[reflect(range = 0.01..=86400.0, unit = "s")]
    time_limit: f64,
    /// A folder or URL, used when the command line names none.
    pub(crate) shared_cache: Option<String>,
}

impl CookSettings {
    pub(crate) fn time_limit(&self) -> Duration {
        Duration::from_secs_f64(self.time_limit)
    }
}

impl Default for CookSettings {
    fn default() -> Self {
        Self { cache_limit_mib: 4096, time_limit: 600.0, shared_cache: None }
    }
}

/// The `[ship]` table.
#[derive(Clone, Debug, Reflect)]
pub struct ShipSettings {
    /// A picture, from the project's folder. Default: the engine's duck.
    pub icon: Option<String>,
    /// The version of an `.app`. Default: `1.0`.
    pub version: String,
    /// The bundle identifier of an `.app`. Default: `game.` and the game's name.
    pub identifier: Option<String>,
}

impl Default for ShipSettings {
    fn default() -> Self {
        Self { icon: None, version: "1.0".into(), identifier: None }
    }
}

/// What the top of the file says for all targets, or `[targets.<name>]` adds for one.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scope {
    inputs: Option<Vec<String>>,
    exclude: Vec<Pattern>,
    pub(crate) rules: Vec<Rule>,
}

/// Settings for the files that some patterns match.
#[derive(Clone, Debug)]
pub(crate) struct Rule {
    pub(crate) files: Vec<Pattern>,
    pub(crate) table: Node,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum InputKind {
    /// The game's, under a mod.
    Borrowed,
    Common,
    Target,
}

pub(crate) struct Input {
    pub(crate) name: String,
    pub(crate) folder: PathBuf,
    pub(crate) kind: InputKind,
    /// Whether it is the default, which nobody asked for.
    pub(crate) is_implied: bool,
}

/// A folder of sources and the settings to cook them with.
#[derive(Clone, Debug)]
pub struct Project {
    root: PathBuf,
    settings: GameSettings,
    /// The parsed `wigeon.toml`, which a bare folder lacks.
    pub(crate) file: Option<Node>,
    pub(crate) cook: CookSettings,
    ship: ShipSettings,
    common: Scope,
    targets: BTreeMap<String, Scope>,
    base: Option<Box<Project>>,
    /// Whether it may come from a stranger.
    is_mod: bool,
}

impl Project {
    /// Opens the project in a folder, given as that folder or as its `wigeon.toml`.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Errors> {
        let path = path.as_ref();
        let root = match path.parent() {
            Some(folder) if path.ends_with(PROJECT_FILE) => folder,
            _ => path,
        };
        refuse_cooked(root)?;
        let mut project = Self::bare(root)?;
        let disk = project.root.join(PROJECT_FILE);
        let size = match disk.metadata() {
            Ok(metadata) if metadata.is_file() => metadata.len(),
            _ => {
                return Err(Error::new(format!("there is no {PROJECT_FILE} here, so it is not a project"))
                    .with_fix("name a project's folder, make one with `wigeon new`, or pack plain sources with `wigeon cook DIR --out FILE`")
                    .in_file(project.root.display())
                    .into());
            }
        };
        project.read(&disk, size).map_err(|errors| errors.in_file(PROJECT_FILE))?;
        Ok(project)
    }

    /// Opens the project in `folder` if it has a `wigeon.toml`. Otherwise the sources are in its
    /// `assets` folder or, if it has none, in the folder itself.
    pub fn open_folder(folder: impl AsRef<Path>) -> Result<Self, Errors> {
        let folder = folder.as_ref();
        refuse_cooked(folder)?;
        if folder.join(PROJECT_FILE).exists() { Self::open(folder) } else { Ok(Self::bare(folder)?) }
    }

    /// Like [`open_folder`](Self::open_folder), for sources that may come from a stranger. It refuses a
    /// folder that could make a cook read or write outside it, and leaves out its `[cook]` table.
    pub fn open_mod(folder: impl AsRef<Path>) -> Result<Self, Errors> {
        confine::refuse_links(folder.as_ref())?;
        let project = Self { cook: CookSettings::default(), is_mod: true, ..Self::open_folder(folder)? };
        let scopes = std::iter::once(&project.common).chain(project.targets.values());
        let mut inputs = scopes.flat_map(|scope| scope.inputs.iter().flatten());
        inputs
            .try_for_each(|name| confine::check_input(name))
            .map_err(|it| it.in_file(project.root.join(PROJECT_FILE).display()))?;
        Ok(project)
    }

    /// Opens the nearest project that `path` lies in, if there is one. `path` need not exist.
    pub fn find(path: impl AsRef<Path>) -> Result<Option<Self>, Errors> {
        let path = std::path::absolute(&path).map_err(|error| Error::io(&path, &error))?;
        let nearest_folder =
            path.ancestors().filter(|folder| folder.is_dir()).find_map(|folder| folder.canonicalize().ok());
        let mut above = nearest_folder.iter().flat_map(|folder| folder.ancestors());
        above.find(|folder| folder.join(PROJECT_FILE).is_file()).map(Self::open).transpose()
    }

    /// Makes this a mod of `game`: its assets may read and refer to the game's sources.
    #[must_use]
    pub fn over(mut self, game: &Self) -> Self {
        self.base = Some(Box::new(game.clone()));
        self
    }

    /// The project's folder, as an absolute path.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The part of `wigeon.toml` that the running game reads.
    pub fn settings(&self) -> &GameSettings {
        &self.settings
    }

    /// The part of it that `wigeon ship` reads.
    pub fn ship_settings(&self) -> &ShipSettings {
        &self.ship
    }

    /// Where its pack goes unless told otherwise: `build/game.pak`.
    pub fn pack_path(&self) -> PathBuf {
        self.root.join("build").join("game.pak")
    }

    /// The folders that hold the sources for a target. Where two hold one path, the later wins.
    pub fn input_folders(&self, target: &str) -> Result<Vec<PathBuf>> {
        let own = self.inputs(target)?.into_iter().filter(|input| input.kind != InputKind::Borrowed);
        Ok(own.map(|input| input.folder).collect())
    }

    /// The path and file of each source of a target, excluded ones too, sorted by path.
    pub fn source_files(&self, target: &str) -> Result<Vec<(AssetPath, PathBuf)>> {
        let files = Survey::scan(self, target)?.sources.files.into_iter();
        let sources = files.filter(|file| matches!(file.role, Role::Asset | Role::Excluded));
        Ok(sources.map(|file| (file.path, file.disk)).collect())
    }

    /// Gives an error the place of a top-level key in `wigeon.toml`.
    pub fn locate(&self, key: &str, error: Error) -> Error {
        self.file.iter().fold(error.in_file(PROJECT_FILE), |error, top| top.get(key).locate(error))
    }

    /// The same for any part of the file.
    pub fn locate_field(&self, field: &FieldPath, error: Error) -> Error {
        self.file.iter().fold(error.in_file(PROJECT_FILE), |error, top| error.at(top.file.place(field)))
    }

    /// The names of its targets, sorted. [`DEFAULT_TARGET`] is always among them.
    pub fn targets(&self) -> impl Iterator<Item = &str> {
        self.targets.keys().map(String::as_str)
    }

    pub(crate) fn bare(folder: &Path) -> Result<Self> {
        let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
        let root = folder.canonicalize().map_err(|error| Error::io(folder, &error))?;
        if !root.is_dir() {
            return Err(Error::new("this is a file")
                .with_fix("name a project's folder")
                .in_file(folder.display()));
        }
        Ok(Self {
            root,
            settings: GameSettings::default(),
            file: None,
            cook: CookSettings::default(),
            ship: ShipSettings::default(),
            common: Scope::default(),
            targets: [(DEFAULT_TARGET.into(), Scope::default())].into(),
            base: None,
            is_mod: false,
        })
    }

    fn read(&mut self, disk: &Path, size: u64) -> Result<(), Errors> {
        if size > MAX_FILE_SIZE {
            return Err(Error::new("is larger than the 4 MiB that it may be").with_fix("shorten it").into());
        }
        let top = Node::root(parse_toml(&read_source(disk, size)?)?);
        top.check_format()?;
        let mut errors = Errors::default();
        top.apply(&mut self.settings, KEYS, &mut errors);
        errors
            .extend(self.settings.start_scene_path().err().map(|error| top.get("start_scene").locate(error)));
        errors.extend(self.settings.audio.buses_in_order().err().map(|bus| top.get("audio").problem(bus)));
        errors.extend(self.settings.physics.check().err().map(|layer| top.get("physics").problem(layer)));
        top.get("cook").apply(&mut self.cook, &[], &mut errors);
        top.get("ship").apply(&mut self.ship, &[], &mut errors);
        self.common = self.read_scope(&top, &mut errors);
        for (name, table) in top.get("targets").entries(&mut errors) {
            table.apply(&mut NoSettings {}, SCOPE_KEYS, &mut errors);
            let scope = self.read_scope(&table, &mut errors);
            self.targets.insert(name, scope);
        }
        self.file = Some(top);
        errors.sort();
        errors.or(())
    }

    fn read_scope(&self, table: &Node, errors: &mut Errors) -> Scope {
        let inputs = table.get("inputs");
        let inputs = inputs.value().is_some().then(|| inputs.texts(errors, |name| self.input_name(name)));
        let exclude = table.get("exclude").texts(errors, Pattern::new);
        let rules = table.get("rules").items().into_iter().map(|table| {
            if table.get("files").value().is_none() {
                let error = Error::new("this rule does not say which files it is for");
                errors.push(
                    table.locate(error.with_fix("write [[rules]], then a line such as files = \"*.png\"")),
                );
            }
            Rule { files: table.get("files").texts(errors, Pattern::new), table }
        });
        Scope { inputs, exclude, rules: rules.collect() }
    }

    fn input_name(&self, name: &str) -> Result<String> {
        let name = name.replace('\\', "/");
        if self.root.join(&name).canonicalize().is_ok_and(|folder| self.root.starts_with(folder)) {
            return Err(Error::new(format!(
                "the input folder `{name}` holds the project itself, and so its pack"
            ))
            .with_fix("keep the sources in a folder of their own, such as `assets`"));
        }
        Ok(name)
    }

    /// This project as its files are now.
    pub(crate) fn reload(&self) -> Result<Self, Errors> {
        let fresh = match (self.is_mod, &self.file) {
            (true, _) => Self::open_mod(&self.root)?,
            (false, Some(_)) => Self::open(&self.root)?,
            (false, None) => Self::bare(&self.root)?,
        };
        Ok(Self { base: self.base.clone(), ..fresh })
    }

    pub(crate) fn cache_folder(&self) -> PathBuf {
        self.root.join(CACHE_FOLDER)
    }

    /// Fails unless the project has this target. A bare folder goes along with any.
    pub(crate) fn check_target(&self, name: &str) -> Result {
        if self.file.is_none() || self.targets.contains_key(name) {
            return Ok(());
        }
        let error = Error::unknown("target", name, self.targets());
        let fix = error.fix().unwrap_or_default().trim_end_matches('?').replace("did you mean", "use");
        Err(error.with_fix(format!("{fix}, or add [targets.{name}] to {PROJECT_FILE}")))
    }

    /// What holds for all targets, then what holds for this one.
    pub(crate) fn scopes(&self, target: &str) -> impl Iterator<Item = &Scope> {
        std::iter::once(&self.common).chain(self.targets.get(target))
    }

    pub(crate) fn all_rules(&self) -> impl Iterator<Item = &Rule> {
        std::iter::once(&self.common).chain(self.targets.values()).flat_map(|scope| &scope.rules)
    }

    /// The patterns of each rule and of each `exclude`, of all targets.
    pub(crate) fn all_patterns(&self) -> impl Iterator<Item = &[Pattern]> {
        let excludes =
            std::iter::once(&self.common).chain(self.targets.values()).map(|scope| &scope.exclude[..]);
        self.all_rules().map(|rule| &rule.files[..]).chain(excludes)
    }

    /// Lowest first.
    pub(crate) fn inputs(&self, target: &str) -> Result<Vec<Input>> {
        self.check_target(target)?;
        let mut inputs = Vec::new();
        if let Some(base) = &self.base {
            let borrowed = base.inputs(target).or_else(|_| base.inputs(DEFAULT_TARGET))?;
            inputs.extend(borrowed.into_iter().map(|input| Input { kind: InputKind::Borrowed, ..input }));
        }
        let input = |name: &str, kind, is_implied| {
            let folder = self.root.join(name).components().collect();
            Input { name: name.into(), folder, kind, is_implied }
        };
        if self.common.inputs.is_none() {
            let is_laid_out = self.file.is_some() || self.root.join(DEFAULT_INPUT).is_dir();
            inputs.push(input(if is_laid_out { DEFAULT_INPUT } else { "." }, InputKind::Common, true));
        }
        for (scope, kind) in self.scopes(target).zip([InputKind::Common, InputKind::Target]) {
            inputs.extend(scope.inputs.iter().flatten().map(|name| input(name, kind, false)));
        }
        Ok(inputs)
    }

    pub(crate) fn excluded(&self, target: &str) -> Result<Matcher> {
        Matcher::new(self.scopes(target).map(|scope| &scope.exclude[..]))
    }
}

/// An extracted pack has a `wigeon.toml` too, in its cooked form.
fn refuse_cooked(folder: &Path) -> Result {
    if !Folder::is_cooked(folder) {
        return Ok(());
    }
    Err(Error::new("this folder holds the cooked files of a pack, not sources")
        .with_fix("name the project that it came from, or play it with `wigeon run FOLDER`")
        .in_file(folder.display()))
}
