//! Follows a page as its reader would.
//!
//! A block of `sh` is commands. Any other block is the file that the line before it names last, or
//! if it is a `diff`, a change to that file.

use crate::sandbox::Sandbox;

pub(super) struct Reader {
    pub(super) sandbox: Sandbox,
    /// Where `cd` has led.
    folder: String,
}

impl Reader {
    /// `command` is handed the arguments of each `wigeon` command, and `after_step` is called at the
    /// end of each numbered section.
    pub(super) fn follow(
        page: &str,
        mut command: impl FnMut(&Self, &[&str]),
        mut after_step: impl FnMut(&Self),
    ) -> Self {
        let mut reader = Self { sandbox: Sandbox::new(), folder: ".".into() };
        for step in super::read(page).split("\n## ").filter(|it| it.starts_with(char::is_numeric)) {
            let parts: Vec<_> = step.split("```").collect();
            for [prose, block] in parts.as_chunks::<2>().0 {
                match block.split_once('\n').unwrap() {
                    ("sh", lines) => lines.lines().for_each(|line| reader.enter(line, &mut command)),
                    (language, code) => reader.save(file_named_in(prose), language, code),
                }
            }
            after_step(&reader);
        }
        reader
    }

    fn enter(&mut self, line: &str, command: &mut impl FnMut(&Self, &[&str])) {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["cd", folder] => self.folder = folder.into(),
            ["wigeon", ref arguments @ ..] => command(self, arguments),
            _ => panic!("cannot run `{line}`"),
        }
    }

    fn save(&self, file: &str, language: &str, code: &str) {
        let path = format!("{}/{file}", self.folder);
        if language == "diff" {
            let without = |sign| -> String {
                code.split_inclusive('\n')
                    .filter(|line| !line.starts_with(sign))
                    .map(|line| &line[1..])
                    .collect()
            };
            let (text, old, new) = (self.sandbox.read(&path), without('+'), without('-'));
            assert_eq!(text.matches(&old).count(), 1, "{file} must have this once:\n{old}");
            self.sandbox.write(&path, text.replace(&old, &new));
        } else {
            self.sandbox.write(&path, code);
        }
    }

    /// Runs the real program, which must succeed, and gives all that it printed.
    pub(super) fn wigeon(&self, arguments: &[&str]) -> String {
        let mut command = self.sandbox.command(arguments);
        let output = command.current_dir(self.sandbox.path(&self.folder)).output().unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(output.status.success(), "wigeon {arguments:?}\n{printed}");
        printed
    }
}

fn file_named_in(prose: &str) -> &str {
    let in_ticks = prose.trim_end().lines().next_back().unwrap().split('`').skip(1).step_by(2);
    in_ticks.filter(|it| it.contains('.')).last().unwrap_or_else(|| panic!("no file is named in: {prose}"))
}
