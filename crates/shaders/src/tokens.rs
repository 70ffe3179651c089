//! As much of WGSL's grammar as it takes to tell code from comments.

/// Splits text into words, the marks that open and close comments, and single characters.
pub fn tokens(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let first = text.chars().next()?;
        let length = if is_word_char(first) {
            text.find(|next| !is_word_char(next)).unwrap_or(text.len())
        } else if matches!(text.get(..2), Some("//" | "/*" | "*/")) {
            2
        } else {
            first.len_utf8()
        };
        let token;
        (token, text) = text.split_at(length);
        Some(token)
    })
}

/// Whether it may be part of a name or a number.
pub fn is_word_char(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Each token, and whether it is code rather than comment. `depth` counts the block comments that are open.
pub fn classify<'a>(text: &'a str, depth: &mut u32) -> impl Iterator<Item = (&'a str, bool)> {
    let mut to_line_end = false;
    tokens(text).map(move |token| {
        match token {
            _ if to_line_end => to_line_end = token != "\n",
            "//" if *depth == 0 => to_line_end = true,
            "/*" => *depth += 1,
            "*/" if *depth > 0 => *depth -= 1,
            _ => return (token, *depth == 0),
        }
        (token, false)
    })
}
