//! Three-way merging of comments. They never conflict: if both sides reword one, both wordings stay.

use foldhash::HashSet;
use wigeon_core::data::{Comment, FieldPath, Position};

use super::Sides;
use crate::Document;
use crate::document::NO_ENTITY;

/// Gives `merged` the comments that either side added, and those that neither removed.
pub(super) fn merge_into(merged: &mut Document, documents: Sides<&Document>) {
    let has_entity = |document: &Document, id: &str| id == NO_ENTITY || document.get(id).is_some();
    let has = documents.map(|document| all(document).collect::<HashSet<_>>());
    // Deleting an entity says nothing about its comments, since a conflict may bring it back.
    let ours = all(documents.ours).filter(|comment| {
        !has.base.contains(comment)
            || has.theirs.contains(comment)
            || !has_entity(documents.theirs, comment.0)
    });
    let theirs = all(documents.theirs).filter(|comment| {
        !has.ours.contains(comment) && (!has.base.contains(comment) || !has_entity(documents.ours, comment.0))
    });
    for (id, comment) in ours.chain(theirs) {
        let (id, comment) = if has_entity(merged, id) {
            (id, comment.clone())
        } else if has.base.contains(&(id, comment)) {
            continue;
        } else {
            let path = FieldPath::from_iter(["entities"]);
            (NO_ENTITY, Comment { path, position: Position::AtEnd, text: comment.text.clone() })
        };
        merged.comments.entry(id.into()).or_default().push(comment);
    }
}

fn all(document: &Document) -> impl Iterator<Item = (&str, &Comment)> {
    let comments = document.comments.iter();
    comments.flat_map(|(id, comments)| comments.iter().map(move |comment| (id.as_str(), comment)))
}
