//! The names that a shader's settings and `#define` lines give values, and conditions on them.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use wigeon_core::data::Value;
use wigeon_core::{Error, Result};
use wigeon_shaders::{is_word_char, tokens};

/// Values are expanded as they are defined, so without a limit thirty lines could fill memory.
const MAX_VALUE_BYTES: usize = 64 << 10;

pub(super) struct Defines {
    from_settings: BTreeMap<String, String>,
    from_text: BTreeMap<String, String>,
}

impl Defines {
    pub(super) fn new(settings: &BTreeMap<String, Value>) -> Result<Self> {
        let mut from_settings = BTreeMap::new();
        for (name, value) in settings {
            let text = match value {
                Value::Bool(value) => value.to_string(),
                Value::Int(value) => value.to_string(),
                Value::Float(value) => format!("{value:?}"),
                Value::Text(value) => value.to_string(),
                _ => {
                    return Err(Error::new(format!("the define `{name}` has no plain value"))
                        .with_fix("give a boolean, a number or text"));
                }
            };
            from_settings.insert(checked_name(name)?.to_owned(), text);
        }
        Ok(Self { from_settings, from_text: BTreeMap::new() })
    }

    pub(super) fn get(&self, name: &str) -> Option<&str> {
        self.from_settings.get(name).or_else(|| self.from_text.get(name)).map(String::as_str)
    }

    /// Handles what follows `#define`.
    pub(super) fn define(&mut self, rest: &str) -> Result<()> {
        let (name, value) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
        let mut expanded = String::new();
        for token in tokens(value.trim()) {
            expanded += self.get(token).unwrap_or(token);
            if expanded.len() > MAX_VALUE_BYTES {
                return Err(
                    Error::new(format!("the value of `{name}` passes 64 KiB")).with_fix("use a function")
                );
            }
        }
        self.from_text.insert(checked_name(name)?.to_owned(), expanded);
        Ok(())
    }

    pub(super) fn undefine(&mut self, name: &str) -> Result<()> {
        self.from_text.remove(checked_name(name)?);
        Ok(())
    }

    /// A name set to `false` counts as not defined, so that a setting can turn an `#ifdef` off.
    pub(super) fn is_defined(&self, name: &str) -> Result<bool> {
        Ok(self.get(checked_name(name)?).is_some_and(|value| value != "false"))
    }

    /// Evaluates what follows `#if`: tests joined by `&&` and `||`.
    pub(super) fn holds(&self, condition: &str) -> Result<bool> {
        let mut any = false;
        for alternative in condition.split("||") {
            let mut all = true;
            for test in alternative.split("&&") {
                all &= self.passes(test.trim())?;
            }
            any |= all;
        }
        Ok(any)
    }

    fn passes(&self, test: &str) -> Result<bool> {
        type Comparison = (&'static str, fn(Ordering) -> bool);
        const COMPARISONS: [Comparison; 6] = [
            ("==", Ordering::is_eq),
            ("!=", Ordering::is_ne),
            ("<=", Ordering::is_le),
            (">=", Ordering::is_ge),
            ("<", Ordering::is_lt),
            (">", Ordering::is_gt),
        ];
        for (symbol, accepts) in COMPARISONS {
            if let Some((left, right)) = test.split_once(symbol) {
                return Ok(self.number(left)?.partial_cmp(&self.number(right)?).is_some_and(accepts));
            }
        }
        match test.strip_prefix('!') {
            Some(negated) => Ok(self.number(negated)? == 0.0),
            None => Ok(self.number(test)? != 0.0),
        }
    }

    /// A name that is not defined is 0, and one that has no value is 1.
    fn number(&self, term: &str) -> Result<f64> {
        let term = term.trim();
        if let Some(name) = term.strip_prefix("defined(").and_then(|rest| rest.strip_suffix(')')) {
            return Ok(self.is_defined(name.trim())?.into());
        }
        match self.get(term).unwrap_or(term) {
            "true" => Ok(1.0),
            "" if !term.is_empty() => Ok(1.0),
            value if value == "false" || (value == term && is_name(term)) => Ok(0.0),
            value => value.trim_end_matches(['u', 'i', 'f']).parse().map_err(|_| {
                Error::new(format!("cannot test `{value}`"))
                    .with_fix("write `NAME`, `!NAME`, `defined(NAME)` or a comparison of numbers, joined by `&&` and `||`")
            }),
        }
    }
}

fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_numeric()) && text.chars().all(is_word_char)
}

fn checked_name(name: &str) -> Result<&str> {
    if is_name(name) {
        return Ok(name);
    }
    Err(Error::new(format!("`{name}` is not a name"))
        .with_fix("give one name of letters, digits and underscores"))
}
