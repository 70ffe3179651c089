//! Type definitions and a reference, both written from one description of what scripts can use.

mod built_in;
mod types;

use std::collections::BTreeMap;
use std::fmt::Write;

use wigeon_core::reflect::{Kind, TypeInfo};
use wigeon_scene::Registry;
use wigeon_scene::api::{Api, Parameter};

use self::types::{Member, Shape, Types, Use, optional};

struct Function {
    library: &'static str,
    name: &'static str,
    parameters: String,
    /// Empty for none.
    result: String,
    docs: &'static str,
}

struct Description {
    /// By name, with their docs. The global functions are under "".
    libraries: BTreeMap<&'static str, (&'static str, Vec<Function>)>,
    /// Those of entities.
    properties: Vec<Member>,
    components: Vec<Member>,
    events: Vec<Member>,
    types: Types,
}

impl Description {
    fn new(api: &Api, registry: &Registry) -> Self {
        let mut types = Types::new();
        let mut libraries =
            BTreeMap::from(built_in::LIBRARIES.map(|(name, docs)| (name, (docs, Vec::new()))));
        let reflected = api.functions().iter().map(|function| {
            let parameter = |it: &Parameter| {
                let optional = if matches!(it.info.kind, Kind::Struct(_)) { "?" } else { "" };
                format!("{}: {}{optional}", it.name, types.name(it.info, Use::Given))
            };
            let parameters = function.parameters.iter().map(parameter).collect::<Vec<_>>().join(", ");
            let result = function.result.map(|info| types.name(info, Use::Taken)).unwrap_or_default();
            Function {
                library: function.library,
                name: function.name,
                parameters,
                result,
                docs: function.docs,
            }
        });
        for function in reflected.chain(built_in::FUNCTIONS.into_iter().filter_map(Function::parse)) {
            let library = function.library;
            libraries.entry(library).or_insert((api.library_docs(library), Vec::new())).1.push(function);
        }
        libraries.values_mut().for_each(|(_, functions)| functions.sort_by_key(|function| function.name));

        let mut member =
            |name: &str, info: &TypeInfo| Member::new(name, &types.name(info, Use::Taken), info.docs);
        let components =
            registry.iter().map(|component| member(component.name(), component.info())).collect();
        let events = api.events().iter().map(|event| member(event.name, event.info)).collect();
        registry.iter().for_each(|component| types.let_entities_be_nil(component.info()));
        let properties = built_in::PROPERTIES.map(|(name, of, docs)| Member::new(name, of, docs)).into();
        Self { libraries, properties, components, events, types }
    }
}

impl Function {
    fn parse((signature, docs): (&'static str, &'static str)) -> Option<Self> {
        let (library, rest) = signature.split_once('.')?;
        let (name, rest) = rest.split_once('(')?;
        let (parameters, result) = rest.split_once(')')?;
        Some(Self { library, name, parameters: parameters.into(), result: result.replace(": ", ""), docs })
    }

    fn member(&self) -> Member {
        let result = if self.result.is_empty() { "()" } else { &self.result };
        let generics = if result == "T" { "<T>" } else { "" };
        Member::new(self.name, &format!("{generics}({}) -> {result}", self.parameters), self.docs)
    }

    /// As a script calls it.
    fn usage(&self) -> String {
        let Self { library, name, parameters, result, .. } = self;
        let call = match *library {
            "" => format!("{name}({parameters})"),
            Api::ENTITY => format!("entity:{name}({})", parameters.split_once(", ").map_or("", |it| it.1)),
            _ => format!("{library}.{name}({parameters})"),
        };
        if result.is_empty() { call } else { format!("{call}: {result}") }
    }
}

/// The types of all that scripts can use, as a definitions file for luau-lsp.
pub fn definitions(api: &Api, registry: &Registry) -> String {
    let Description { mut libraries, mut properties, components, types, .. } =
        Description::new(api, registry);
    let comment = |docs: &str, indent: &str| -> String {
        docs.lines().map(|it| format!("{indent}--- {it}\n")).collect()
    };
    let table = |members: &[Member]| {
        let line = |it: &Member| format!("{}\t{}: {},\n", comment(&it.docs, "\t"), it.key(), it.of);
        format!("{{\n{}}}", members.iter().map(line).collect::<String>())
    };
    let members = |functions: &[Function]| functions.iter().map(Function::member).collect::<Vec<_>>();

    let mut text =
        String::from("-- The types of this game's scripts. The engine writes this file from its own code.\n");
    properties.extend(members(&libraries.remove(Api::ENTITY).unwrap_or_default().1));
    properties.extend(components);
    _ = write!(text, "\nexport type Entity = {}\n", table(&properties));
    for (name, (docs, shape)) in &types.all {
        let body = match shape {
            Shape::Fields(fields) => table(fields),
            Shape::Choices(choices) if name.ends_with("Input") => as_one_table(choices),
            Shape::Choices(choices) => {
                choices.iter().map(|it| it.of.as_str()).collect::<Vec<_>>().join("\n\t| ")
            }
        };
        _ = write!(text, "\n{}export type {name} = {body}\n", comment(docs, ""));
    }
    for global in members(&libraries.remove("").unwrap_or_default().1) {
        _ = write!(text, "\n{}declare {}: {}\n", comment(&global.docs, ""), global.name, global.of);
    }
    for (name, (docs, functions)) in libraries {
        _ = write!(text, "\n{}declare {name}: {}\n", comment(docs, ""), table(&members(&functions)));
    }
    text + "\n--- The game's one shared store. It outlives scenes.\ndeclare shared: { [any]: any }\n"
}

/// Luau fits a literal such as `{ sphere = { radius = 1 } }` to one table, but not to a union of them.
fn as_one_table(choices: &[Member]) -> String {
    let (tables, words): (Vec<_>, Vec<_>) =
        choices.iter().map(|it| &*it.of).partition(|it| it.starts_with('{'));
    let keys = tables.iter().map(|table| format!("\t{},\n", optional(table[2..table.len() - 2].into())));
    words.iter().map(|word| format!("{word} | ")).collect::<String>()
        + "{\n"
        + &keys.collect::<String>()
        + "}"
}

/// The reference of the functions and events that scripts can use, in Markdown.
pub fn reference(api: &Api) -> String {
    fn rows(members: &[Member]) -> Vec<(String, &str)> {
        members
            .iter()
            .map(|member| (format!("{}: {}", member.name, member.of), member.docs.as_str()))
            .collect()
    }
    let Description { libraries, properties, events, types, .. } = Description::new(api, &Registry::new());
    let mut text = String::from("# Script reference\n\nThe engine writes this page from its own code.\n");
    let mut section = |title: &str, docs: &str, head: &str, rows: Vec<(String, &str)>| {
        let cell = |text: &str| text.replace('\n', " ").replace('|', "\\|");
        text.extend([title, docs].into_iter().filter(|it| !it.is_empty()).flat_map(|it| ["\n", it, "\n"]));
        if !rows.is_empty() {
            _ = write!(text, "\n| {head} | |\n|---|---|\n");
            rows.iter().for_each(|(code, docs)| _ = writeln!(text, "| `{}` | {} |", cell(code), cell(docs)));
        }
    };

    for (library, (docs, functions)) in &libraries {
        let title = format!("## {}", if library.is_empty() { "Globals" } else { library });
        section(&title, docs, "Function", functions.iter().map(|it| (it.usage(), it.docs)).collect());
        if *library == Api::ENTITY {
            section("", "", "Property", rows(&properties));
        }
    }
    let callbacks =
        events.iter().map(|it| (format!("Script:{}(event: {})", it.name, it.of), it.docs.as_str()));
    section(
        "## Events",
        "Each calls the method of its name in an entity's scripts.",
        "Method",
        callbacks.collect(),
    );
    section("## Types", "In a type whose name ends in `Input`, every field may be left out.", "", Vec::new());
    for (name, (docs, shape)) in &types.all {
        match shape {
            Shape::Fields(fields) => section(&format!("### {name}"), docs, "Field", rows(fields)),
            Shape::Choices(choices) => {
                let rows = choices.iter().map(|choice| (choice.of.clone(), choice.docs.as_str()));
                section(&format!("### {name}"), docs, "Choice", rows.collect());
            }
        }
    }
    text
}
