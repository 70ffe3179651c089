//! The manual's references, written in Markdown from the code that they describe.

mod commands;
mod fields;

use wigeon_cook::Processors;
use wigeon_scene::Registry;

use self::fields::Tables;
use crate::Tools;

const GENERATED: &str = "The engine writes this page from its own code.";

/// Each page's file name, and its text.
pub(crate) fn pages(tools: &Tools) -> [(&'static str, String); 4] {
    [
        ("commands.md", commands::page()),
        ("components.md", components(&tools.registry)),
        ("import-settings.md", import_settings(&tools.processors)),
        ("script-api.md", wigeon_script::reference(&tools.api_with_tests())),
    ]
}

pub(crate) fn components(registry: &Registry) -> String {
    let mut components: Vec<_> = registry.iter().map(|component| component.info()).collect();
    components.sort_by_key(|info| info.name);
    let index: Vec<_> = components.iter().map(|info| link(info.name)).collect();
    let mut text = format!(
        "# Component reference\n\n{GENERATED} Values are shown as a scene file writes them.\n\n{}\n",
        index.join(" · ")
    );
    let mut tables = Tables::default();
    for info in &components {
        text += &format!("\n## {}\n{}", info.name, tables.of(info));
    }
    text + &tables.appendix(&components)
}

fn import_settings(processors: &Processors) -> String {
    let mut processors: Vec<_> = processors.iter().collect();
    processors.sort_by_key(|processor| processor.name);
    let (mut tables, mut rows, mut sections) = (Tables::default(), Vec::new(), String::new());
    for processor in processors {
        let endings = match processor.endings {
            [] => "Any file that no other takes".into(),
            endings => format!("`{}`", endings.join("`, `")),
        };
        let mut settings = "None".into();
        if !processor.settings.fields().is_empty() {
            settings = link(processor.name);
            sections += &format!("\n## {}\n{}", processor.name, tables.of(processor.settings));
        }
        rows.push([format!("`{}`", processor.name), endings, settings]);
    }
    format!(
        "# Import settings\n\n{GENERATED} A file's ending chooses its processor, whose settings go in \
         `<file>.meta` or in a rule in `wigeon.toml`.\n{}{sections}{}",
        table(["Processor", "Endings", "Settings"], rows),
        tables.appendix(&[])
    )
}

/// To the heading on the same page that says just this.
fn link(heading: &str) -> String {
    format!("[{heading}](#{})", heading.to_lowercase().replace(' ', "-"))
}

/// With a blank line before it, or nothing if it has no rows.
fn table<const COLUMNS: usize>(head: [&str; COLUMNS], rows: Vec<[String; COLUMNS]>) -> String {
    if rows.is_empty() {
        return String::new();
    }
    let mut text = format!("\n| {} |\n{}|\n", head.join(" | "), "|---".repeat(COLUMNS));
    for row in rows {
        let cells = row.map(|cell| cell.replace('\n', " ").replace('|', "\\|"));
        text += &format!("| {} |\n", cells.join(" | "));
    }
    text
}
