//! Messages, with filters, and links to the files that they name.

use egui::{Rect, RichText, Sense, Ui, vec2};
use lucide_icons::Icon;
use wigeon::assets::AssetPath;

use super::{Home, Panel, PanelInfo};
use crate::console::{Message, Severity};
use crate::widgets::{self, paint_icon, paint_text};
use crate::{Workspace, theme};

#[derive(Default)]
pub(super) struct ConsolePanel {
    query: String,
    /// By severity.
    is_hidden: [bool; 3],
    /// The positions of the messages that pass, and what that was worked out for.
    shown: Vec<usize>,
    shown_for: Option<(u64, String, [bool; 3])>,
    /// It is shown whole, below the list.
    opened: Option<Message>,
}

impl Panel for ConsolePanel {
    fn info(&self) -> PanelInfo {
        PanelInfo { title: "Console", icon: Icon::SquareTerminal, home: Home::Bottom }
    }

    fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        widgets::tool_bar(ui, |ui| self.tools(ui, workspace));
        self.filter(workspace);
        if self.shown.is_empty() {
            return widgets::placeholder(ui, Icon::SquareTerminal, "No messages");
        }
        if let Some(message) = &self.opened {
            let frame = egui::Frame::NONE
                .fill(theme::WELL)
                .inner_margin(8)
                .outer_margin(4)
                .corner_radius(theme::RADIUS);
            let height = ui.available_height() * 0.4;
            egui::Panel::bottom("message")
                .frame(frame)
                .exact_size(height)
                .resizable(false)
                .show_separator_line(false)
                .show(ui, |ui| {
                    let text = egui::Label::new(RichText::new(&*message.text).monospace()).selectable(true);
                    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| ui.add(text));
                });
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        let area = egui::ScrollArea::vertical()
            .auto_shrink(false)
            .stick_to_bottom(true)
            .content_margin(egui::Margin::symmetric(4, 0));
        area.show_rows(ui, theme::ROW, self.shown.len(), |ui, rows| {
            let log = workspace.console.lock();
            let messages: Vec<_> =
                self.shown[rows].iter().filter_map(|&at| log.messages.get(at).cloned()).collect();
            drop(log);
            messages.into_iter().for_each(|message| self.row(ui, message, workspace));
        });
    }
}

impl ConsolePanel {
    fn tools(&mut self, ui: &mut Ui, workspace: &Workspace) {
        if widgets::icon_button(ui, Icon::Eraser, "Clear the console").clicked() {
            workspace.console.clear();
            self.opened = None;
        }
        let counts = workspace.console.lock().counts;
        for (severity, name) in Severity::ALL.into_iter().zip(["Messages", "Warnings", "Errors"]) {
            let (is_hidden, (icon, color)) = (&mut self.is_hidden[severity as usize], severity.look());
            let count = counts[severity as usize].to_string();
            let size = vec2(widgets::text_width(ui, &count, theme::BODY) + 34.0, theme::ROW);
            let (rect, response) = ui.allocate_exact_size(size, Sense::click());
            ui.painter().rect_filled(
                rect,
                theme::RADIUS,
                if *is_hidden { theme::PANEL } else { theme::RAISED },
            );
            widgets::paint_state(ui, &response, false);
            let [color, text] = if *is_hidden { [theme::FAINT; 2] } else { [color, theme::TEXT] };
            paint_icon(ui, rect.left_center() + vec2(13.0, 0.0), icon, 13.0, color);
            paint_text(ui, rect.with_min_x(rect.left() + 25.0), &count, theme::BODY, text);
            *is_hidden ^= widgets::named(response, name).on_hover_text(name).clicked();
        }
        widgets::search(ui, &mut self.query, "Filter messages", ui.available_width().min(260.0));
    }

    fn filter(&mut self, workspace: &Workspace) {
        let log = workspace.console.lock();
        let wanted = Some((log.revision, self.query.clone(), self.is_hidden));
        if wanted != self.shown_for {
            let passes = |it: &Message| {
                !self.is_hidden[it.severity as usize] && widgets::matches(&it.text, &self.query)
            };
            self.shown = (0..).zip(&log.messages).filter(|(_, it)| passes(it)).map(|(at, _)| at).collect();
            self.shown_for = wanted;
        }
    }

    fn row(&mut self, ui: &mut Ui, message: Message, workspace: &mut Workspace) {
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), theme::ROW), Sense::CLICK);
        let is_opened =
            self.opened.as_ref().is_some_and(|it| std::sync::Arc::ptr_eq(&it.text, &message.text));
        widgets::paint_state(ui, &response, is_opened);
        let ((icon, color), line) =
            (message.severity.look(), message.text.lines().next().unwrap_or_default());
        paint_icon(ui, rect.left_center() + vec2(13.0, 0.0), icon, 13.0, color);
        let mut room = rect.with_min_x(rect.left() + 28.0).with_max_x(rect.right() - 6.0);
        if message.times > 1 {
            let times = format!("×{}", message.times);
            room.max.x -= widgets::text_width(ui, &times, theme::SMALL) + 8.0;
            paint_text(ui, rect.with_min_x(room.right() + 6.0), &times, theme::SMALL, theme::WEAK);
        }

        let mut rest = line;
        if let Some(link) = Link::at_start_of(line, workspace) {
            let width = paint_text(ui, room, link.text, theme::BODY, theme::ACCENT);
            let place = Rect::from_min_size(room.min, vec2(width, room.height()));
            let pressed =
                widgets::named(ui.interact(place, response.id.with("link"), Sense::CLICK), link.text);
            if pressed.hovered() {
                ui.painter().hline(place.x_range(), place.bottom() - 3.0, (1.0, theme::ACCENT));
                ui.set_cursor_icon(egui::CursorIcon::PointingHand);
            }
            if pressed.clicked() {
                link.follow(pressed.double_clicked(), workspace);
            }
            (rest, room.min.x) =
                (line[link.text.len()..].trim_start_matches([':', ' ']), room.left() + width + 10.0);
        }
        paint_text(
            ui,
            room,
            rest,
            theme::BODY,
            if message.severity == Severity::Info { theme::TEXT } else { color },
        );
        let response = widgets::named(response, line);
        response.context_menu(|ui| {
            if widgets::menu_item(ui, Icon::Copy, "Copy the message", "").clicked() {
                ui.ctx().copy_text(message.text.to_string());
            }
        });
        if response.clicked() {
            self.opened = (!is_opened).then_some(message);
        }
    }
}

/// `duck.luau:12:5`, as errors start.
struct Link<'a> {
    text: &'a str,
    /// `None` for the project file.
    asset: Option<AssetPath>,
    line: Option<usize>,
}

impl<'a> Link<'a> {
    fn at_start_of(message: &'a str, workspace: &Workspace) -> Option<Self> {
        let text = message.split_once(": ")?.0;
        let mut parts = text.split(':');
        let (file, line) = (parts.next()?, parts.next().and_then(|line| line.parse().ok()));
        let source = AssetPath::new(file.trim_end_matches(".meta"))
            .ok()
            .filter(|it| workspace.project.index.get(it).is_some());
        let line = line.filter(|_| !file.ends_with(".meta"));
        (source.is_some() || file == wigeon_cook::PROJECT_FILE).then_some(Self { text, asset: source, line })
    }

    fn follow(&self, goes_outside: bool, workspace: &mut Workspace) {
        let line = self.line.or(Some(1));
        match &self.asset {
            Some(asset) if goes_outside => workspace.open_outside(&workspace.project.file(asset), self.line),
            Some(asset) => {
                workspace.show_asset(asset, self.line);
                workspace.requests.show_panel("Inspector");
            }
            None => {
                workspace.open_outside(&workspace.project.source.root().join(wigeon_cook::PROJECT_FILE), line)
            }
        }
    }
}
