//! A list to search and choose from, with the mouse or the keys.

use std::sync::Arc;

use egui::{Key, Modifiers, Ui};
use lucide_icons::Icon;

use crate::theme;

pub(crate) struct Choice<T> {
    icon: Icon,
    pub(crate) name: String,
    detail: String,
    pub(crate) tooltip: &'static str,
    value: T,
}

impl<T> Choice<T> {
    /// A search may stop at this many. Nobody scrolls further; they type.
    pub(crate) const MOST: usize = 500;

    pub(crate) fn new(icon: Icon, name: impl Into<String>, detail: impl Into<String>, value: T) -> Self {
        Self { icon, name: name.into(), detail: detail.into(), tooltip: "", value }
    }
}

/// Whether `text` holds each word of `query`, in any case.
pub(crate) fn matches(text: &str, query: &str) -> bool {
    let holds = |word: &str| match word.is_ascii() {
        true => text.as_bytes().windows(word.len()).any(|it| it.eq_ignore_ascii_case(word.as_bytes())),
        false => text.to_lowercase().contains(&word.to_lowercase()),
    };
    query.split_whitespace().all(holds)
}

#[derive(Clone)]
struct State<T> {
    query: String,
    found: Arc<[Choice<T>]>,
    marked: usize,
    last_pass: u64,
}

/// `find` is asked when it opens, and again whenever the query changes. Returns what was chosen.
pub(crate) fn chooser<T: Clone + Send + Sync + 'static>(
    ui: &mut Ui,
    hint: &str,
    width: f32,
    find: impl Fn(&str) -> Vec<Choice<T>>,
) -> Option<T> {
    // Those whose names start with the query come first.
    let search = |query: &str| {
        let (mut found, query) = (find(query), query.trim().to_lowercase());
        found.sort_by_cached_key(|choice| !choice.name.to_lowercase().starts_with(&query));
        Arc::from(found)
    };
    let (id, pass) = (ui.make_persistent_id(hint), ui.ctx().cumulative_pass_nr());
    let kept = ui.data(|data| data.get_temp::<State<T>>(id)).filter(|state| state.last_pass + 1 >= pass);
    let mut state =
        kept.unwrap_or_else(|| State { query: String::new(), found: search(""), marked: 0, last_pass: pass });
    ui.set_width(width);

    let [up, down, enter] = [Key::ArrowUp, Key::ArrowDown, Key::Enter]
        .map(|key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)));
    let field = super::search(ui, &mut state.query, hint, width);
    if !field.has_focus() {
        field.request_focus();
    }
    if field.changed() {
        (state.found, state.marked) = (search(&state.query), 0);
    }
    state.marked = (state.marked + usize::from(down))
        .saturating_sub(usize::from(up))
        .min(state.found.len().saturating_sub(1));
    let mut chosen = enter.then_some(state.marked);

    ui.add_space(4.0);
    ui.spacing_mut().item_spacing.y = 0.0;
    let height = theme::ROW * 14.0;
    let mut area = egui::ScrollArea::vertical()
        .max_height(height)
        .min_scrolled_height(height)
        .auto_shrink([false, true]);
    if up || down || field.changed() {
        area = area.vertical_scroll_offset((state.marked as f32 * theme::ROW - height / 2.0).max(0.0));
    }
    area.show_rows(ui, theme::ROW, state.found.len(), |ui, rows| {
        for (at, choice) in rows.clone().zip(&state.found[rows]) {
            let mut row = super::row(ui, choice.icon, &choice.name, &choice.detail, at == state.marked);
            if !choice.tooltip.is_empty() {
                row = row.on_hover_text(crate::form::prose(choice.tooltip));
            }
            chosen = chosen.or(row.clicked().then_some(at));
        }
    });
    if state.found.is_empty() {
        ui.add_sized(
            [width, theme::ROW * 2.0],
            egui::Label::new(egui::RichText::new("Nothing matches").weak()),
        );
    }
    let value = chosen.and_then(|at| state.found.get(at)).map(|choice| choice.value.clone());
    ui.data_mut(|data| data.insert_temp(id, State { last_pass: pass, ..state }));
    value
}
