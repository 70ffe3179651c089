//! Joins a shader to the engine's files.
//!
//! A cooked shader only names them, and is joined as it is compiled. Were they copied into packs, no later
//! engine could change how it feeds them.

use crate::{classify, source};

/// The functions that the engine's files call and a shader may leave out, each with what stands in for it.
const HOOKS: [(&str, &str); 1] = [("vertex", "fn vertex(in: Vertex) -> Vertex { return in; }\n")];

/// Plain WGSL: `wgsl` with every byte in its place, and after it the engine's files that it includes.
pub fn link(wgsl: &str) -> String {
    let mut text = String::new();
    let files: Vec<&str> = included_files(wgsl).into_iter().filter_map(source).collect();
    for part in [wgsl].into_iter().chain(files) {
        for (line, included) in lines(part) {
            match included {
                Some(_) => text.push_str(&line.replacen("#i", "//", 1)),
                None => text.push_str(line),
            }
        }
        text.push('\n');
    }
    for (name, default) in HOOKS {
        if is_called_but_not_declared(&text, name) {
            text.push_str(default);
        }
    }
    text
}

/// The paths of the engine's files that `wgsl` includes, itself or through another.
pub fn included_files(wgsl: &str) -> Vec<&str> {
    let (mut paths, mut unread) = (Vec::new(), vec![wgsl]);
    while let Some(text) = unread.pop() {
        for path in lines(text).filter_map(|(_, included)| included) {
            if !paths.contains(&path) {
                paths.push(path);
                unread.extend(source(path));
            }
        }
    }
    paths
}

/// Each line with its ending, and the path of the engine's file that it includes.
fn lines(text: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
    let mut comment_depth = 0;
    text.split_inclusive('\n').map(move |line| {
        let path = line.trim().strip_prefix("#include ").filter(|_| comment_depth == 0);
        classify(line, &mut comment_depth).for_each(drop);
        (line, path.map(|path| path.trim_matches('"')).filter(|path| source(path).is_some()))
    })
}

fn is_called_but_not_declared(text: &str, function: &str) -> bool {
    let (mut previous, mut is_called) = ("", false);
    for (token, _) in classify(text, &mut 0).filter(|(token, is_code)| *is_code && !token.trim().is_empty()) {
        if token == function && matches!(previous, "fn" | "struct" | "alias") {
            return false;
        }
        is_called |= (previous, token) == (function, "(");
        previous = token;
    }
    is_called
}
