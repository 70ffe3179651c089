//! The one look: colours, sizes and fonts.

use std::sync::Arc;

use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use egui::{
    Color32, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, Margin, Stroke, TextStyle, vec2,
};

/// Behind the panels, and inside fields.
pub(crate) const WELL: Color32 = Color32::from_rgb(0x15, 0x17, 0x1b);
pub(crate) const PANEL: Color32 = Color32::from_rgb(0x22, 0x25, 0x2b);
/// Headers and buttons.
pub(crate) const RAISED: Color32 = Color32::from_rgb(0x2d, 0x31, 0x39);
pub(crate) const HOVERED: Color32 = Color32::from_rgb(0x39, 0x3e, 0x48);
pub(crate) const LINE: Color32 = Color32::from_rgb(0x34, 0x38, 0x41);
pub(crate) const TEXT: Color32 = Color32::from_rgb(0xdc, 0xdf, 0xe5);
pub(crate) const WEAK: Color32 = Color32::from_rgb(0x9b, 0xa2, 0xaf);
pub(crate) const FAINT: Color32 = Color32::from_rgb(0x6a, 0x71, 0x7e);
pub(crate) const ACCENT: Color32 = Color32::from_rgb(0x5c, 0xa8, 0xff);
/// Behind what is selected.
pub(crate) const SELECTED: Color32 = Color32::from_rgb(0x2a, 0x48, 0x70);
pub(crate) const PREFAB: Color32 = Color32::from_rgb(0x7f, 0xd1, 0xdb);
pub(crate) const WARNING: Color32 = Color32::from_rgb(0xf0, 0xbd, 0x5a);
pub(crate) const ERROR: Color32 = Color32::from_rgb(0xf2, 0x77, 0x77);
pub(crate) const GOOD: Color32 = Color32::from_rgb(0x7f, 0xcf, 0x8a);
/// X, Y, Z and W.
pub(crate) const AXES: [Color32; 4] = [
    Color32::from_rgb(0xec, 0x62, 0x6c),
    Color32::from_rgb(0x86, 0xc9, 0x56),
    Color32::from_rgb(0x56, 0x9b, 0xf5),
    WEAK,
];

/// The height of a row, a field or a button, in points.
pub(crate) const ROW: f32 = 22.0;
pub(crate) const RADIUS: CornerRadius = CornerRadius::same(4);
pub(crate) const BODY: FontId = FontId::proportional(13.0);
pub(crate) const SMALL: FontId = FontId::proportional(11.5);

pub(crate) fn bold(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("bold".into()))
}

pub(crate) fn icons(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("icons".into()))
}

/// Gives a context the editor's fonts and style. Call it before the first frame.
pub fn install_theme(ctx: &egui::Context) {
    ctx.set_fonts(fonts());
    ctx.set_theme(egui::Theme::Dark);
    ctx.options_mut(|options| {
        options.zoom_with_keyboard = false;
        // What was typed into a field is then entered before a click can select something else.
        options.input_options.surrender_focus_on = egui::SurrenderFocusOn::Presses;
    });
    ctx.all_styles_mut(style);
}

/// Tries a font, after all others, for the letters that they lack.
pub(crate) fn add_fallback_font(ctx: &egui::Context, name: &str, file: Vec<u8>) {
    let families = [FontFamily::Proportional, FontFamily::Monospace, bold(0.0).family];
    let families = families.map(|family| InsertFontFamily { family, priority: FontPriority::Lowest });
    ctx.add_font(FontInsert {
        name: name.into(),
        data: FontData::from_owned(file),
        families: families.into(),
    });
}

fn fonts() -> FontDefinitions {
    let mut fonts = FontDefinitions::default();
    let fallbacks = fonts.families[&FontFamily::Proportional].clone();
    for (name, family, bytes) in [
        ("regular", FontFamily::Proportional, notosans::REGULAR_TTF),
        ("bold", bold(0.0).family, notosans::BOLD_TTF),
        ("icons", icons(0.0).family, lucide_icons::LUCIDE_FONT_BYTES),
    ] {
        fonts.font_data.insert(name.into(), Arc::new(FontData::from_static(bytes)));
        fonts.families.insert(family, [name.into()].into_iter().chain(fallbacks.clone()).collect());
    }
    fonts
}

fn style(style: &mut egui::Style) {
    style.text_styles = [
        (TextStyle::Body, BODY),
        (TextStyle::Button, BODY),
        (TextStyle::Small, SMALL),
        (TextStyle::Heading, bold(17.0)),
        (TextStyle::Monospace, FontId::monospace(12.0)),
    ]
    .into();
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.4;

    let spacing = &mut style.spacing;
    (spacing.item_spacing, spacing.button_padding) = (vec2(6.0, 4.0), vec2(8.0, 2.0));
    (spacing.interact_size, spacing.tooltip_width) = (vec2(28.0, ROW), 360.0);
    (spacing.menu_margin, spacing.window_margin) = (Margin::same(5), Margin::same(16));
    (spacing.icon_width, spacing.icon_width_inner) = (16.0, 9.0);
    spacing.scroll = egui::style::ScrollStyle {
        foreground_color: true,
        floating_width: 4.0,
        bar_width: 8.0,
        dormant_handle_opacity: 0.25,
        active_handle_opacity: 0.35,
        interact_handle_opacity: 0.6,
        dormant_background_opacity: 0.0,
        active_background_opacity: 0.0,
        ..egui::style::ScrollStyle::thin()
    };

    let visuals = &mut style.visuals;
    *visuals = egui::Visuals::dark();
    (visuals.panel_fill, visuals.window_fill, visuals.faint_bg_color) = (PANEL, PANEL, RAISED);
    (visuals.extreme_bg_color, visuals.text_edit_bg_color, visuals.code_bg_color) = (WELL, Some(WELL), WELL);
    (visuals.hyperlink_color, visuals.warn_fg_color, visuals.error_fg_color) = (ACCENT, WARNING, ERROR);
    (visuals.weak_text_color, visuals.window_stroke) = (Some(WEAK), Stroke::new(1.0, HOVERED));
    (visuals.selection.bg_fill, visuals.selection.stroke) =
        (SELECTED, Stroke::new(1.0, ACCENT.lerp_to_gamma(TEXT, 0.45)));
    (visuals.window_corner_radius, visuals.menu_corner_radius) = (8.into(), 6.into());
    // A cursor that blinks would keep an idle editor drawing.
    visuals.text_cursor.blink = false;
    let widgets = &mut visuals.widgets;
    for (look, fill, text) in [
        (&mut widgets.noninteractive, PANEL, TEXT),
        (&mut widgets.inactive, RAISED, TEXT),
        (&mut widgets.hovered, HOVERED, Color32::WHITE),
        (&mut widgets.active, SELECTED, Color32::WHITE),
        (&mut widgets.open, HOVERED, TEXT),
    ] {
        (look.bg_fill, look.weak_bg_fill, look.fg_stroke) = (fill, fill, Stroke::new(1.3, text));
        (look.bg_stroke, look.corner_radius, look.expansion) = (Stroke::NONE, RADIUS, 0.0);
    }
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, LINE);
}
