//! Questions that must be answered before work goes on.

use egui::{Align, Key, Layout, Modifiers, RichText};
use wigeon::{Error, Result};

use crate::widgets::{TextField, quoted};
use crate::{Workspace, theme};

/// It gets what was typed. After an error the dialog stays, and shows it.
type Answer = Box<dyn Fn(&mut Workspace, &str) -> Result>;

pub(crate) struct Dialog {
    title: String,
    text: String,
    typed: Option<String>,
    /// Enter chooses the first.
    choices: Vec<(&'static str, Answer)>,
    can_be_cancelled: bool,
    error: Option<Error>,
    is_new: bool,
}

impl Dialog {
    pub(crate) fn new(title: impl Into<String>, text: impl Into<String>) -> Self {
        let (title, text) = (title.into(), text.into());
        Self {
            title,
            text,
            typed: None,
            choices: Vec::new(),
            can_be_cancelled: false,
            error: None,
            is_new: true,
        }
    }

    pub(crate) fn choice(
        mut self,
        label: &'static str,
        answer: impl Fn(&mut Workspace, &str) -> Result + 'static,
    ) -> Self {
        self.choices.push((label, Box::new(answer)));
        self
    }

    /// A choice that cannot fail.
    pub(crate) fn action(self, label: &'static str, action: impl Fn(&mut Workspace) + 'static) -> Self {
        self.choice(label, move |workspace, _| {
            action(workspace);
            Ok(())
        })
    }

    /// Adds a last choice that does nothing, which Escape also makes.
    pub(crate) fn cancel(self) -> Self {
        Self { can_be_cancelled: true, ..self.action("Cancel", |_| {}) }
    }

    /// Returns the choice that was made.
    fn ui(&mut self, ui: &mut egui::Ui) -> Option<usize> {
        ui.set_width(420.0);
        ui.spacing_mut().item_spacing.y = 10.0;
        ui.label(RichText::new(&self.title).font(theme::bold(15.0)));
        if !self.text.is_empty() {
            ui.label(RichText::new(quoted(&self.text)).color(theme::WEAK));
        }
        let is_pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let last = self.choices.len() - 1;
        let mut chosen = (self.can_be_cancelled && is_pressed(Key::Escape)).then_some(last);
        let is_on_button = ui.memory(|memory| memory.focused()).is_some() && !ui.ctx().text_edit_focused();
        chosen = chosen.or((!self.is_new && !is_on_button && is_pressed(Key::Enter)).then_some(0));
        if let Some(typed) = &mut self.typed {
            let id = ui.make_persistent_id("name");
            if self.is_new {
                TextField::focus(ui.ctx(), id, stem_range(typed));
            }
            let field = egui::TextEdit::singleline(typed)
                .id(id)
                .desired_width(f32::INFINITY)
                .margin(egui::Margin::symmetric(8, 5));
            ui.add(field).accessible_name("Name");
        }
        self.is_new &= ui.is_sizing_pass();
        self.error.iter().for_each(|error| _ = ui.colored_label(theme::ERROR, quoted(error)));
        ui.add_space(6.0);
        ui.allocate_ui_with_layout(egui::vec2(420.0, 28.0), Layout::right_to_left(Align::Center), |ui| {
            for (at, (label, _)) in self.choices.iter().enumerate().rev() {
                let button = egui::Button::new(*label).min_size(egui::vec2(84.0, 28.0));
                if ui.add(if at == 0 { button.fill(theme::SELECTED) } else { button }).clicked() {
                    chosen = Some(at);
                }
            }
        });
        chosen
    }
}

/// The letters of a path that are most likely to be changed.
fn stem_range(path: &str) -> std::ops::Range<usize> {
    let name = path.rsplit('/').next().unwrap_or_default();
    let start = path.chars().count() - name.chars().count();
    start..start + crate::project::stem(name).chars().count()
}

impl Workspace {
    /// Shows a dialog, after any that are waiting. One that is waiting already is not added again.
    pub(crate) fn ask(&mut self, dialog: Dialog) {
        if !self
            .requests
            .dialogs
            .iter()
            .any(|it| (&it.title, &it.text) == (&dialog.title, &dialog.text) && it.can_be_cancelled)
        {
            self.requests.dialogs.push_back(dialog);
        }
        self.ctx.request_repaint();
    }

    /// Asks for a line of text, until `answer` takes it or the user gives up.
    pub(crate) fn ask_name(
        &mut self,
        title: &str,
        suggestion: &str,
        answer: impl Fn(&mut Self, &str) -> Result + 'static,
    ) {
        self.ask(Dialog {
            typed: Some(suggestion.into()),
            ..Dialog::new(title, "").choice("OK", answer).cancel()
        });
    }
}

pub(super) fn show(ctx: &egui::Context, workspace: &mut Workspace) {
    let Some(mut dialog) = workspace.requests.dialogs.pop_front() else { return };
    let frame = egui::Frame::window(&ctx.global_style()).inner_margin(20);
    let chosen = egui::Modal::new(egui::Id::unique(("dialog", &dialog.title)))
        .frame(frame)
        .show(ctx, |ui| dialog.ui(ui))
        .inner;
    let outcome =
        chosen.map(|at| dialog.choices[at].1(workspace, dialog.typed.as_deref().unwrap_or_default()));
    outcome.iter().for_each(|_| ctx.request_repaint());
    match outcome {
        Some(Ok(())) => {}
        Some(Err(error)) => workspace.requests.dialogs.push_front(Dialog { error: Some(error), ..dialog }),
        None => workspace.requests.dialogs.push_front(dialog),
    }
}
