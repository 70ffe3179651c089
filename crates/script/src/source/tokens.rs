//! Just enough of Luau's lexical rules to tell code from comments and strings.

/// A word, a number, a string with its quotes, or one other character.
#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub(super) text: &'a str,
    pub(super) start: usize,
}

impl<'a> Token<'a> {
    pub(super) fn end(self) -> usize {
        self.start + self.text.len()
    }

    /// What is between the quotes, if this is a string with no escapes.
    pub(super) fn plain_string(self) -> Option<&'a str> {
        let inside = |quote| self.text.strip_prefix(quote)?.strip_suffix(quote);
        ['"', '\'', '`'].into_iter().find_map(inside).filter(|text| !text.contains('\\'))
    }
}

/// The tokens of `source`, those of the code inside interpolated strings included.
pub(super) fn tokens(source: &str) -> Vec<Token<'_>> {
    let bytes = source.as_bytes();
    let (mut tokens, mut start) = (Vec::new(), 0);
    // For each open brace, whether it is a gap in an interpolated string.
    let mut braces = Vec::new();
    while let Some(&first) = bytes.get(start) {
        let rest = &bytes[start..];
        let run = |is_part: fn(&u8) -> bool| rest.iter().take_while(|byte| is_part(byte)).count();
        if first.is_ascii_whitespace() {
            start += 1;
            continue;
        }
        if let Some(comment) = rest.strip_prefix(b"--") {
            start += long_bracket(comment).map_or_else(|| run(|&byte| byte != b'\n'), |length| length + 2);
            continue;
        }
        let length = match first {
            b'"' | b'\'' => quoted(rest, &[first]),
            b'[' => long_bracket(rest).unwrap_or(1),
            b'{' => {
                braces.push(false);
                1
            }
            b'`' | b'}' if first == b'`' || braces.pop() == Some(true) => {
                let length = quoted(rest, b"`{");
                braces.extend((rest[length - 1] == b'{').then_some(true));
                length
            }
            b'0'..=b'9' => run(|&byte| is_word(&byte) || byte == b'.'),
            _ => run(is_word).max(1),
        };
        let end = source.ceil_char_boundary(start + length);
        tokens.push(Token { text: &source[start..end], start });
        start = end;
    }
    tokens
}

fn is_word(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_'
}

/// The length of a string that opens with its first byte and closes with one of `ends`.
fn quoted(text: &[u8], ends: &[u8]) -> usize {
    let mut at = 1;
    while at < text.len() && !ends.contains(&text[at]) {
        at += match text[at..] {
            [b'\\', b'u', b'{', ..] => 3,
            [b'\\', ..] => 2,
            _ => 1,
        };
    }
    text.len().min(at + 1)
}

/// The length of `[==[ … ]==]`, if `text` begins with one.
fn long_bracket(text: &[u8]) -> Option<usize> {
    let level = |text: &[u8]| text.iter().take_while(|&&byte| byte == b'=').count();
    let opening = level(text.strip_prefix(b"[")?);
    (text.get(opening + 1) == Some(&b'[')).then_some(())?;
    let closes = |at: &usize| {
        text[*at] == b']' && level(&text[at + 1..]) == opening && text.get(at + opening + 1) == Some(&b']')
    };
    Some((opening + 2..text.len()).find(closes).map_or(text.len(), |at| at + opening + 2))
}
