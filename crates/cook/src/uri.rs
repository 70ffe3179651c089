//! File names as SVG and glTF write them.

/// A `%` that starts no escape stands for itself.
pub(crate) fn percent_decode(uri: &str) -> String {
    let mut parts = uri.split('%');
    let mut bytes = parts.next().unwrap_or_default().as_bytes().to_vec();
    for part in parts {
        match part
            .split_at_checked(2)
            .and_then(|(digits, rest)| Some((u8::from_str_radix(digits, 16).ok()?, rest)))
        {
            Some((byte, rest)) => bytes.extend([byte].into_iter().chain(rest.bytes())),
            None => bytes.extend("%".bytes().chain(part.bytes())),
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

/// Escapes what means something in a URI, or in the XML around one.
pub(crate) fn percent_encode(path: &str) -> String {
    let escape = |letter: char| match letter {
        '%' | '&' | '<' | '"' | '\'' | '#' | ':' | ' ' => format!("%{:02X}", letter as u8),
        _ => letter.into(),
    };
    path.chars().map(escape).collect()
}
