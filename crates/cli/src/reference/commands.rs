//! The reference of commands, from the same definitions as `--help`.

use clap::{Arg, Command, CommandFactory};

use super::{GENERATED, link, table};
use crate::commands::Arguments;

pub(super) fn page() -> String {
    let mut program = Arguments::command().disable_help_subcommand(true);
    program.build();
    let summary = |command: &Command| [link(&full_name(command)), about(command)];
    let mut text = format!(
        "# Command reference\n\n{GENERATED}\n\nResults go to standard output, and progress and messages to \
         standard error. The exit status is 0 when done, 1 if the content or the run had errors, and 2 for \
         wrong arguments.\n{}{}",
        table(["Command", "Does"], program.get_subcommands().map(summary).collect()),
        table(["Every command takes", "Meaning"], arguments(&program, None))
    );
    program.get_subcommands().for_each(|command| add_section(&mut text, command, &program));
    text
}

fn add_section(text: &mut String, command: &Command, parent: &Command) {
    *text += &format!("\n## {}\n\n{}.\n", full_name(command), about(command));
    *text += &table(["Argument", "Meaning"], arguments(command, Some(parent)));
    if let Some(examples) = command.get_after_help() {
        *text += &format!("\n```text\n{examples}\n```\n");
    }
    command.get_subcommands().for_each(|inner| add_section(text, inner, command));
}

fn full_name(command: &Command) -> String {
    command.get_bin_name().unwrap_or(command.get_name()).into()
}

fn about(command: &Command) -> String {
    command.get_about().map(ToString::to_string).unwrap_or_default()
}

/// Without those that it inherits from its `parent`.
fn arguments(command: &Command, parent: Option<&Command>) -> Vec<[String; 2]> {
    let is_listed = |argument: &&Arg| {
        let is_claps = matches!(argument.get_id().as_str(), "help" | "version");
        let is_parents =
            parent.is_some_and(|it| it.get_arguments().any(|it| it.get_id() == argument.get_id()));
        !is_parents && !argument.is_hide_set() && !is_claps
    };
    command.get_arguments().filter(is_listed).map(|it| [format!("`{it}`"), meaning(it)]).collect()
}

fn meaning(argument: &Arg) -> String {
    let mut text = argument.get_help().map(ToString::to_string).unwrap_or_default();
    let choices: Vec<_> = argument.get_possible_values().iter().map(|it| it.get_name().to_owned()).collect();
    if !choices.is_empty() {
        text += &format!(": `{}`", choices.join("`, `"));
    }
    let shows_default = argument.get_action().takes_values() && !argument.is_hide_default_value_set();
    if let Some(default) = argument.get_default_values().first().filter(|_| shows_default) {
        text += &format!(" [default: `{}`]", default.to_string_lossy());
    }
    if let Some(variable) = argument.get_env() {
        text += &format!(" [or `{}`]", variable.display());
    }
    text
}
