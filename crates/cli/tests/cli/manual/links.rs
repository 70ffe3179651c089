//! Links between the repository's Markdown files.

use std::fs;
use std::path::{Path, PathBuf};

use super::{read, repository};

fn pages_under(folder: &Path) -> Vec<PathBuf> {
    let mut pages = Vec::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        let is_source = !name.starts_with('.') && name != "target" && name != "build";
        if is_source && entry.file_type().unwrap().is_dir() {
            pages.extend(pages_under(&entry.path()));
        } else if name.ends_with(".md") {
            pages.push(entry.path());
        }
    }
    pages
}

/// A page without its blocks of code.
fn prose(page: &Path) -> String {
    read(page).split("```").step_by(2).collect()
}

/// Where each link leads, but for those to other sites.
fn targets(page: &Path) -> Vec<String> {
    let outside_code: String = prose(page).split('`').step_by(2).collect();
    let all = outside_code.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
    all.filter(|target| !target.contains("://")).map(Into::into).collect()
}

/// As GitHub makes them from headings.
fn anchors(page: &Path) -> Vec<String> {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|it: char| !it.is_alphanumeric() && it != '-' && it != '_', "")
    };
    prose(page).lines().filter(|line| line.starts_with('#')).map(anchor).collect()
}

#[test]
fn every_link_leads_to_a_file_and_a_heading_and_every_page_has_a_link_to_it() {
    let (mut broken, mut unreached) = (Vec::new(), pages_under(&repository().join("docs")));
    for page in pages_under(&repository()) {
        for target in targets(&page) {
            let (file, anchor) = target.split_once('#').unwrap_or((&target, ""));
            let path = if file.is_empty() { page.clone() } else { page.parent().unwrap().join(file) };
            if !path.exists() || !anchor.is_empty() && !anchors(&path).iter().any(|it| it == anchor) {
                broken.push(format!("{}: {target}", page.display()));
            }
            unreached.retain(|other| *other != path || *other == page);
        }
    }
    assert!(broken.is_empty() && unreached.is_empty(), "broken: {broken:#?}\nnever linked: {unreached:#?}");
}
