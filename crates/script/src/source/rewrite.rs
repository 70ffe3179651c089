//! Takes out of a script the two things in which Luau's results vary, keeping every line where it is.
//!
//! A `for … in` loop visits a table in the order of its hash slots, which depends on the table's
//! history, and so differs after a restore. `^` calls the platform's `pow`. Neither has a hook, so
//! each is pointed at the prelude:
//!
//! ```text
//! for k, v in t do    becomes    for k, v in __ordered(t) do
//! a ^ b               becomes    a ^ __power ^ b
//! ```

use wigeon_core::data::place_of;
use wigeon_core::{Error, Result};

use super::tokens::Token;

pub(super) fn rewrite(source: &str, tokens: &[Token]) -> Result<String> {
    let mut insertions = Vec::new();
    // For each loop whose `do` is still to come: how deep in brackets it is, and whether to close a call there.
    let mut headers: Vec<(usize, bool)> = Vec::new();
    let mut depth = 0_usize;
    for (index, token) in tokens.iter().enumerate() {
        let ahead = |count: usize| tokens.get(index + count).map_or("", |token| token.text);
        match token.text {
            "(" | "{" | "[" => depth += 1,
            ")" | "}" | "]" => depth = depth.saturating_sub(1),
            "for" | "while" => headers.push((depth, false)),
            "in" if ahead(1) != "ipairs" => {
                if let Some(header) = headers.last_mut() {
                    header.1 = true;
                    insertions.push((token.end(), " __ordered("));
                }
            }
            "do" => {
                if let Some((_, true)) = headers.pop_if(|header| header.0 == depth) {
                    insertions.push((token.start, ") "));
                }
            }
            "^" if ahead(1) == "=" => {
                let error = Error::new("`^=` gives different results on different machines");
                return Err(error.with_fix("write `x = x ^ y`").at(place_of(source, token.start)));
            }
            // Luau multiplies or takes a root for these, which is exact.
            "^" if matches!(ahead(1), "2" | "0.5") && !matches!(ahead(2), "^" | ":") => {}
            // So is a whole power of two.
            "^" if index > 0 && tokens[index - 1].text == "2" && is_whole(ahead(1)) && ahead(2) != "^" => {}
            "^" => insertions.push((token.end(), " __power ^ ")),
            _ => {}
        }
    }
    let (mut rewritten, mut copied) = (String::with_capacity(source.len()), 0);
    for (at, text) in insertions {
        rewritten.extend([&source[copied..at], text]);
        copied = at;
    }
    Ok(rewritten + &source[copied..])
}

fn is_whole(token: &str) -> bool {
    token.bytes().all(|byte| byte.is_ascii_digit())
}
