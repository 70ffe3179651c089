//! Chooses each asset's processor and settings, from the rules and its sidecar.

use std::sync::Arc;

use foldhash::HashMap;
use wigeon_assets::AssetPath;
use wigeon_core::reflect::{NoLinks, Reflect, to_value};
use wigeon_core::{Error, Errors};

use crate::globs::Matcher;
use crate::project::{PROJECT_FILE, Project, Rule};
use crate::record::Recipe;
use crate::registry::{AnyProcessor, Processors};
use crate::sidecar::{self, Sidecar};
use crate::sources::{Role, Sources};
use crate::table::{Node, has_field};

const RULE_KEYS: &[&str] = &["files", "processor"];

/// How to cook an asset.
pub(crate) struct Plan {
    pub(crate) processor: Arc<dyn AnyProcessor>,
    pub(crate) settings: Box<dyn Reflect>,
    pub(crate) recipe: Arc<Recipe>,
}

impl Plan {
    pub(crate) fn new(processor: Arc<dyn AnyProcessor>, settings: Box<dyn Reflect>, target: &str) -> Self {
        let recipe = Recipe {
            engine: env!("CARGO_PKG_VERSION").into(),
            target: target.into(),
            processor: processor.name().into(),
            version: processor.version(),
            key: processor.key(&*settings),
            settings: to_value(&*settings, &NoLinks).to_string(),
        };
        Self { processor, settings, recipe: Arc::new(recipe) }
    }
}

/// All that a plan depends on, so that thousands of like files share one.
#[derive(PartialEq, Eq, Hash)]
struct Case {
    by_ending: usize,
    rules: Vec<usize>,
    sidecar: Option<*const Sidecar>,
}

pub(crate) struct Planner<'a> {
    project: &'a Project,
    processors: &'a Processors,
    target: &'a str,
    rules: Vec<&'a Rule>,
    has_matched: Vec<bool>,
    matcher: Matcher,
    plans: HashMap<Case, Result<Arc<Plan>, Errors>>,
}

impl<'a> Planner<'a> {
    /// Fails if any rule, of any target, is wrong whatever file it meets.
    pub(crate) fn new(
        project: &'a Project,
        processors: &'a Processors,
        target: &'a str,
    ) -> Result<Self, Errors> {
        project.check_target(target)?;
        let mut errors = Errors::default();
        project.all_rules().for_each(|rule| check_rule(&rule.table, processors, &mut errors));
        errors.in_file(PROJECT_FILE).or(())?;
        let rules: Vec<&Rule> = project.scopes(target).flat_map(|scope| &scope.rules).collect();
        let matcher = Matcher::new(rules.iter().map(|rule| &rule.files[..]))?;
        let has_matched = vec![false; rules.len()];
        Ok(Self { project, processors, target, rules, has_matched, matcher, plans: HashMap::default() })
    }

    pub(crate) fn plan(
        &mut self,
        path: &AssetPath,
        sidecar: Option<&'a Sidecar>,
    ) -> Result<Arc<Plan>, Errors> {
        let case = Case {
            by_ending: self.processors.by_ending(path),
            rules: self.matcher.groups(path.as_str()),
            sidecar: sidecar.map(std::ptr::from_ref),
        };
        let plan = self.plans.get(&case).cloned().unwrap_or_else(|| {
            case.rules.iter().for_each(|&rule| self.has_matched[rule] = true);
            let plan = self.make(&case, sidecar);
            self.plans.entry(case).or_insert(plan).clone()
        });
        plan.map_err(|errors| errors.in_file(sidecar::name(path)))
    }

    /// The plan of each asset, by its position. Each is left with its file too, since whether one
    /// asset is up to date can depend on the settings of any other.
    pub(crate) fn plan_all(&mut self, sources: &'a Sources) -> Vec<(usize, Result<Arc<Plan>, Errors>)> {
        let assets = sources.files.iter().enumerate().filter(|(_, file)| file.role == Role::Asset);
        let planned = assets.map(|(at, file)| {
            let plan = self.plan(&file.path, file.sidecar.as_deref());
            (at, plan.inspect(|plan| _ = file.recipe.set(plan.recipe.clone())))
        });
        planned.collect()
    }

    /// Errors in the sidecar name no file, since many files may share it.
    fn make(&self, case: &Case, sidecar: Option<&Sidecar>) -> Result<Arc<Plan>, Errors> {
        let mut errors = Errors::default();
        let rules = || case.rules.iter().map(|&rule| &self.rules[rule].table);
        let root = sidecar.map(|sidecar| &sidecar.root);
        let by_rules = rules().fold(case.by_ending, |so_far, rule| self.choose(rule, so_far, &mut errors));
        let for_all = root.map_or(by_rules, |root| self.choose(root, by_rules, &mut errors));
        let mut chosen = for_all;
        let mut for_target = None;
        // Other targets' settings are checked too, so that a slip shows before their next build.
        for (name, table) in
            root.iter().flat_map(|root| root.get("targets").entries(&mut errors)).collect::<Vec<_>>()
        {
            errors.extend(self.project.check_target(&name).err().map(|error| table.locate(error)));
            let processor = self.choose(&table, for_all, &mut errors);
            table.apply(&mut *self.defaults(processor), &["processor"], &mut errors);
            if name == self.target {
                (chosen, for_target) = (processor, Some(table));
            }
        }
        root.inspect(|root| root.apply(&mut *self.defaults(for_all), sidecar::KEYS, &mut errors));
        errors.or(())?;

        let (mut settings, mut errors) = (self.defaults(chosen), Errors::default());
        rules().for_each(|rule| rule.apply_known(&mut *settings, &mut errors));
        let mut errors = errors.in_file(PROJECT_FILE);
        root.into_iter().chain(&for_target).for_each(|table| table.apply_known(&mut *settings, &mut errors));
        errors.or(Arc::new(Plan::new(self.processors.list[chosen].clone(), settings, self.target)))
    }

    fn choose(&self, table: &Node, otherwise: usize, errors: &mut Errors) -> usize {
        table.get("processor").text(errors, |name| self.processors.position(name)).unwrap_or(otherwise)
    }

    fn defaults(&self, processor: usize) -> Box<dyn Reflect> {
        (self.processors.list[processor].settings().default)()
    }

    /// A warning for each rule that has matched none of the files planned so far.
    pub(crate) fn idle_rules(&self) -> impl Iterator<Item = Error> {
        self.rules.iter().zip(&self.has_matched).filter(|(_, has_matched)| !**has_matched).map(|(rule, _)| {
            let error = Error::new("this rule matches no file")
                .with_fix("write its patterns relative to the assets folder, or remove it");
            rule.table.get("files").locate(error.in_file(PROJECT_FILE))
        })
    }
}

/// A rule may cover files of several kinds, so each key need only suit one processor.
fn check_rule(rule: &Node, processors: &Processors, errors: &mut Errors) {
    let candidates = match rule.get("processor").text(errors, |name| processors.position(name)) {
        Some(only) => &processors.list[only..=only],
        None => &processors.list[..],
    };
    for (key, node) in rule.entries(errors).into_iter().filter(|(key, _)| !RULE_KEYS.contains(&key.as_str()))
    {
        let settings = || candidates.iter().map(|processor| processor.settings());
        let objections = settings().filter(|info| has_field(info.fields(), &key)).map(|info| {
            let mut objections = Errors::default();
            rule.apply_where(&mut *(info.default)(), |other| other == key, &mut objections);
            objections
        });
        match objections.min_by_key(|objections| objections.len()) {
            Some(fewest) => errors.extend(fewest),
            None => {
                let known = settings().flat_map(|info| info.fields()).map(|field| field.name);
                errors.push(node.locate(Error::unknown(
                    "setting",
                    &key,
                    known.chain(RULE_KEYS.iter().copied()),
                )));
            }
        }
    }
}
