//! The fields of what is selected: entities, or one asset.

mod asset;
mod entities;
mod preview;
mod scripts;
mod settings;
mod subject;

use egui::{Response, Sense, Ui, vec2};
use lucide_icons::Icon;

use self::asset::AssetView;
use self::subject::Subject;
use super::{Home, Panel, PanelInfo};
use crate::theme::{self, ROW};
use crate::widgets::{self, paint_icon, paint_text};
use crate::{Workspace, icons};

#[derive(Default)]
pub(super) struct Inspector {
    subject: Option<Subject>,
    asset: Option<AssetView>,
}

impl Panel for Inspector {
    fn info(&self) -> PanelInfo {
        PanelInfo { title: "Inspector", icon: Icon::SlidersHorizontal, home: Home::Right }
    }

    fn update(&mut self, workspace: &mut Workspace) {
        self.asset.iter_mut().for_each(|view| view.write_draft(workspace));
    }

    fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        self.asset.take_if(|view| Some(&view.path) != workspace.asset.as_ref());
        self.subject.take_if(|subject| !subject.is_current(workspace));
        ui.spacing_mut().item_spacing = vec2(4.0, 3.0);
        let area = egui::ScrollArea::vertical().auto_shrink(false).content_margin(8);
        if let Some(path) = workspace.asset.clone() {
            let view = self.asset.get_or_insert_with(|| AssetView::new(path));
            area.id_salt(&view.path)
                .show(ui, |ui| ui.push_id(view.path.clone(), |ui| view.ui(ui, workspace)));
            // This may be the last frame.
            return view.write_draft(workspace);
        }
        if self.subject.is_none() {
            self.subject = Subject::of(workspace);
        }
        match &self.subject {
            Some(subject) => {
                // What is being typed for one entity must never be entered for the next.
                area.show(ui, |ui| {
                    ui.push_id((workspace.scene().key, subject.primary), |ui| {
                        entities::show(ui, subject, workspace)
                    })
                });
                entities::receive_assets(ui, workspace);
            }
            None => widgets::placeholder(ui, Icon::MousePointer2, "Select an entity or an asset"),
        }
    }
}

/// A bar that opens and closes what is below it. Returns that bar, and whether it is open.
fn section(ui: &mut Ui, (icon, color): icons::Look, title: &str) -> (Response, bool) {
    ui.add_space(5.0);
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW + 4.0), Sense::CLICK);
    let id = egui::Id::unique(("section", title));
    let is_open = ui.data(|data| data.get_temp(id)).unwrap_or(true) != response.clicked();
    ui.data_mut(|data| data.insert_temp(id, is_open));
    ui.painter().rect_filled(
        rect,
        theme::RADIUS,
        if response.hovered() { theme::HOVERED } else { theme::RAISED },
    );
    paint_icon(
        ui,
        rect.left_center() + vec2(12.0, 0.0),
        if is_open { Icon::ChevronDown } else { Icon::ChevronRight },
        13.0,
        theme::WEAK,
    );
    paint_icon(ui, rect.left_center() + vec2(31.0, 0.0), icon, 14.0, color);
    paint_text(
        ui,
        rect.with_min_x(rect.left() + 45.0).with_max_x(rect.right() - 26.0),
        title,
        theme::bold(13.0),
        theme::TEXT,
    );
    ui.add_space(1.0);
    (widgets::named(response, &format!("{title} section")), is_open)
}

/// A few words in a tinted box.
fn note(ui: &mut Ui, (icon, color): icons::Look, text: impl ToString) {
    egui::Frame::NONE
        .fill(color.gamma_multiply(0.1))
        .corner_radius(theme::RADIUS)
        .inner_margin(egui::Margin::symmetric(8, 3))
        .show(ui, |ui| {
            ui.set_width(ui.available_width());
            ui.horizontal(|ui| {
                widgets::icon(ui, icon, color);
                ui.add(
                    egui::Label::new(
                        egui::RichText::new(widgets::quoted(text))
                            .color(color.lerp_to_gamma(theme::TEXT, 0.5)),
                    )
                    .wrap(),
                );
            });
        });
}
