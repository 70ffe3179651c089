//! The script processor.

use wigeon_cook::{DEFAULT_TARGET, Processors, Project, cook_file, move_asset};
use wigeon_script::Module;

use crate::support::{TestProject, assert_mentions, errors, warnings};

fn project(files: &[(&str, &str)]) -> TestProject {
    let mut project = TestProject::new(files);
    project.processors = Processors::standard();
    project
}

#[test]
fn a_script_is_packed_as_its_source() {
    let project = project(&[("duck.luau", "\u{feff}return { speed = 4 }\r\n")]);
    let file = cook_file(project.file("duck.luau"), &project.processors, DEFAULT_TARGET).unwrap();
    assert_eq!(file.cooked.decode::<Module>().unwrap().source(), "return { speed = 4 }\r\n");
}

#[test]
fn a_syntax_error_and_each_piece_of_hidden_state_are_errors_with_their_places() {
    let report = project(&[("a.luau", "local a = 1\nif a then"), ("b.luau", "score = 1\nlives = 3")]).cook();
    let errors = errors(&report);
    assert_eq!(errors.len(), 3, "{errors:?}");
    assert_mentions(errors, &["a.luau:2:", "syntax error", "b.luau:1:1: `score`", "b.luau:2:1: `lives`"]);
}

#[test]
fn naming_a_file_that_is_not_there_is_a_warning_until_it_is() {
    let source = "-- require('in a comment')\nlocal tools = require('./tools')\nreturn { a = field.asset('Quack.txt') }";
    let project = project(&[("lib/duck.luau", source), ("quack.txt", "")]);
    let report = project.cook();
    assert_eq!((errors(&report).len(), report.warnings.len()), (0, 2));
    assert_mentions(warnings(&report), &["lib/duck.luau:2:24: `./tools`", "lib/duck.luau:3:", "quack.txt"]);
    project.write("lib/tools.luau", "return {}");
    assert_eq!(project.cook().warnings.len(), 1);
}

#[test]
fn moving_a_script_or_what_it_names_mends_each_name_in_its_own_style() {
    let source =
        "require('./tools') require 'lib/tools.luau' require('../prices.json') field.asset('prices.json')";
    let project =
        project(&[("lib/duck.luau", source), ("lib/tools.luau", "return {}"), ("prices.json", "1")]);
    for (from, to) in
        [("lib/duck.luau", "duck.luau"), ("lib/tools.luau", "lib/kit.luau"), ("prices.json", "shop/all.json")]
    {
        let opened = Project::open(project.root()).unwrap();
        move_asset(&opened, &project.processors, &from.parse().unwrap(), &to.parse().unwrap()).unwrap();
    }
    assert_eq!(
        project.read("duck.luau"),
        "require('./lib/kit') require 'lib/kit.luau' require('./shop/all.json') field.asset('shop/all.json')"
    );
}
