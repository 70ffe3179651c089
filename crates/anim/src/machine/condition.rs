//! The conditions of transitions, such as `speed > 0.1 and not falling or jump`.

use wigeon_core::{Error, Result};

const EXAMPLE: &str = "write it like `speed > 0.1 and not falling`";
const KEYWORDS: [&str; 5] = ["and", "or", "not", "true", "false"];

/// Holds if all the tests of any one group do. With no groups it always holds.
#[derive(Debug, Default)]
pub(crate) struct Condition(Vec<Vec<Test>>);

#[derive(Debug)]
struct Test {
    /// The place of a parameter or trigger among the machine's values.
    value: usize,
    /// Whether it holds when that is below, at and above `number`.
    holds: [bool; 3],
    number: f32,
}

impl Condition {
    /// `names` are those of the machine's values, in order.
    pub(super) fn parse(text: &str, names: &[&str]) -> Result<Self> {
        let words = words(text);
        let group =
            |words: &[&str]| words.split(|&it| it == "and").map(|it| Test::parse(it, names)).collect();
        if words.is_empty() {
            return Ok(Self::default());
        }
        words.split(|&word| word == "or").map(group).collect::<Result<_>>().map(Self)
    }

    pub(crate) fn holds(&self, values: &[f32]) -> bool {
        self.0.is_empty() || self.0.iter().any(|group| group.iter().all(|test| test.holds(values)))
    }

    /// The places of the values that it tests.
    pub(crate) fn reads(&self) -> impl Iterator<Item = usize> {
        self.0.iter().flatten().map(|test| test.value)
    }
}

impl Test {
    fn parse(words: &[&str], names: &[&str]) -> Result<Self> {
        let (is_negated, name, sign, number) = match *words {
            [name] => (false, name, "!=", "0"),
            ["not", name] => (true, name, "!=", "0"),
            [name, sign, number] => (false, name, sign, number),
            ["not", name, sign, number] => (true, name, sign, number),
            [] => return Err(Error::new("`and` and `or` need a test on each side").with_fix(EXAMPLE)),
            _ => {
                return Err(
                    Error::new(format_args!("`{:.60}` is not a test", words.join(" "))).with_fix(EXAMPLE)
                );
            }
        };
        let value = names.iter().position(|&known| known == name);
        let value =
            value.ok_or_else(|| Error::unknown("parameter or trigger", name, names.iter().copied()))?;
        let holds = match sign {
            "<" => [true, false, false],
            "<=" => [true, true, false],
            "==" => [false, true, false],
            "!=" | "~=" => [true, false, true],
            ">=" => [false, true, true],
            ">" => [false, false, true],
            _ => return Err(Error::unknown("comparison", sign, ["<", "<=", "==", "!=", ">=", ">"])),
        };
        let not_a_number = || Error::new(format_args!("`{number:.60}` is not a number")).with_fix(EXAMPLE);
        let number = match number {
            "true" => 1.0,
            "false" => 0.0,
            digits => digits.parse().ok().filter(|it: &f32| it.is_finite()).ok_or_else(not_a_number)?,
        };
        Ok(Self { value, holds: holds.map(|holds| holds != is_negated), number })
    }

    fn holds(&self, values: &[f32]) -> bool {
        let order = values.get(self.value).and_then(|value| value.partial_cmp(&self.number));
        order.is_some_and(|order| self.holds[(order as isize + 1) as usize])
    }
}

/// Splits at spaces, and on both sides of a comparison.
fn words(text: &str) -> Vec<&str> {
    let is_sign = |letter: char| "<>=!~".contains(letter);
    let mut words = Vec::new();
    for mut rest in text.split_whitespace() {
        while !rest.is_empty() {
            let end = rest.find(|letter| is_sign(letter) != rest.starts_with(is_sign)).unwrap_or(rest.len());
            words.push(&rest[..end]);
            rest = &rest[end..];
        }
    }
    words
}

/// Refuses a name that a condition could not spell.
pub(super) fn check_name(name: &str) -> Result {
    if !name.is_empty()
        && name.chars().all(|it| it.is_alphanumeric() || it == '_')
        && !KEYWORDS.contains(&name)
    {
        return Ok(());
    }
    Err(Error::new(format_args!("a condition could not name `{name:.60}`"))
        .with_fix("use letters, digits and `_`, and none of `and`, `or`, `not`, `true` and `false`"))
}
