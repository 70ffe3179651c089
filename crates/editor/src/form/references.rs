//! Fields that name an asset or an entity. Each has a picker, and takes a drop.

use egui::{PopupCloseBehavior, Rect, Response, Ui, vec2};
use lucide_icons::Icon;
use wigeon::assets::AssetPath;
use wigeon::data::Value;
use wigeon::reflect::{ASSET_KEY, ENTITY_KEY};

use super::controls::{small_button, well};
use super::{Form, Slot};
use crate::drag::{DraggedAssets, DraggedEntities};
use crate::project::AssetIndex;
use crate::theme::{self, ROW};
use crate::widgets::{Choice, TextField, chooser, matches, paint_icon, paint_text};
use crate::{Workspace, icons};

/// What a picker gives. `None` is for naming nothing.
type Picked = Option<String>;

impl Form<'_> {
    /// A field that `is_marked` has no type, so it holds `{ "$asset": … }`.
    pub(super) fn asset(&mut self, ui: &mut Ui, slot: &Slot, rect: Rect, kind: &str, is_marked: bool) {
        let index = &self.workspace.project.index;
        let text = slot.value.get(ASSET_KEY).unwrap_or(slot.value).as_str().unwrap_or_default();
        let path = AssetPath::new(text).ok();
        let (id, found) = (self.id(ui, slot), path.as_ref().and_then(|path| index.kind_of(path)));
        let button = well(ui, id, rect, &slot.name);
        let name = path.as_ref().map(AssetPath::file_name);
        let look = icons::of_asset(found.unwrap_or(kind));
        let info = path.as_ref().and_then(|path| index.get(path));
        let room = rect.with_max_x(rect.right() - if info.is_some() { ROW } else { 4.0 });
        let thumbnail = Rect::from_center_size(rect.left_center() + vec2(12.0, 0.0), vec2(16.0, 16.0));
        let has_picture = !self.is_mixed(&slot.path, slot.value)
            && info.is_some_and(|it| self.workspace.thumbnails.paint(ui, thumbnail, it));
        self.paint_reference(ui, slot, room, (!has_picture).then_some(look), name, found.is_some());
        if info.is_some()
            && small_button(
                ui,
                id.with("go"),
                rect.with_min_x(room.right()),
                Icon::ArrowUpRight,
                &format!("Go to {text}"),
            )
        {
            self.asset_to_show = path.clone();
        }
        let picked = pick(&button, "Search assets", |query| find_assets(index, kind, query));
        let dropped = || {
            dropped(ui, &button, |assets: &DraggedAssets| {
                fitting(index, kind, &assets.0[0]).map(|it| it.to_string())
            })
        };
        picked
            .or_else(|| dropped().map(Some))
            .into_iter()
            .for_each(|new| self.refer(slot, new, is_marked.then_some(ASSET_KEY)));
    }

    /// It can be typed into, since a plain name means something too.
    pub(super) fn asset_or_name(&mut self, ui: &mut Ui, slot: &Slot, rect: Rect, kind: &str) {
        let (index, id) = (&self.workspace.project.index, self.id(ui, slot));
        let (field, place) = rect.split_left_right_at_x(rect.right() - ROW);
        let button = well(
            ui,
            id.with("pick"),
            place.with_min_x(place.left() + 2.0),
            &format!("Pick {}", slot.name.to_lowercase()),
        );
        paint_icon(ui, button.rect.center(), Icon::ChevronDown, 13.0, theme::WEAK);
        let typed = TextField::new(id, &slot.name, slot.value.as_str().unwrap_or_default()).show(ui, field);
        let picked = pick(&button, "Search assets", |query| find_assets(index, kind, query))
            .map(Option::unwrap_or_default);
        let area = ui.interact(rect, id.with("drop"), egui::Sense::hover());
        let dropped = dropped(ui, &area, |assets: &DraggedAssets| {
            fitting(index, kind, &assets.0[0]).map(|it| it.to_string())
        });
        typed.or(picked).or(dropped).into_iter().for_each(|new| self.set(slot, new));
    }

    pub(super) fn entity(&mut self, ui: &mut Ui, slot: &Slot, rect: Rect, is_marked: bool) {
        let workspace = self.workspace;
        let id = slot.value.get(ENTITY_KEY).unwrap_or(slot.value).as_str();
        let (button, entity) =
            (well(ui, self.id(ui, slot), rect, &slot.name), id.and_then(|id| workspace.entity(id)));
        let look =
            entity.map_or((Icon::Crosshair, theme::WEAK), |it| icons::of_entity(workspace.world(), it));
        let name = entity.and_then(|it| workspace.world().name(it)).or(id);
        self.paint_reference(
            ui,
            slot,
            rect.with_max_x(rect.right() - 4.0),
            Some(look),
            name,
            entity.is_some(),
        );
        let picked = pick(&button, "Search for an entity", |query| find_entities(workspace, query));
        let dropped = || dropped(ui, &button, |entities: &DraggedEntities| workspace.id_of(entities.0[0]));
        picked
            .or_else(|| dropped().map(Some))
            .into_iter()
            .for_each(|new| self.refer(slot, new, is_marked.then_some(ENTITY_KEY)));
    }

    fn refer(&mut self, slot: &Slot, target: Picked, mark: Option<&str>) {
        let target = target.map_or(Value::Null, Value::Text);
        self.set(slot, mark.map_or(target.clone(), |mark| Value::map([(mark, target)])));
    }

    fn paint_reference(
        &self,
        ui: &Ui,
        slot: &Slot,
        rect: Rect,
        look: Option<icons::Look>,
        name: Option<&str>,
        is_found: bool,
    ) {
        let (look, text, color) = match name {
            _ if self.is_mixed(&slot.path, slot.value) => (look, "—".into(), theme::TEXT),
            Some(name) if is_found => (look, name.into(), theme::TEXT),
            Some(name) => {
                (Some((Icon::TriangleAlert, theme::ERROR)), format!("{name} (missing)"), theme::ERROR)
            }
            None => (look.map(|(icon, _)| (icon, theme::FAINT)), "None".into(), theme::FAINT),
        };
        look.into_iter().for_each(|(icon, color)| {
            paint_icon(ui, rect.left_center() + vec2(12.0, 0.0), icon, 13.0, color)
        });
        paint_text(ui, rect.with_min_x(rect.left() + 25.0), &text, theme::BODY, color);
    }
}

fn pick(button: &Response, hint: &str, find: impl Fn(&str) -> Vec<Choice<Picked>>) -> Option<Picked> {
    let with_none = |query: &str| {
        let none = query.trim().is_empty().then(|| Choice::new(Icon::Ban, "None", "", None));
        none.into_iter().chain(find(query)).collect()
    };
    let popup = egui::Popup::from_toggle_button_response(button)
        .close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let shown = popup.show(|ui| chooser(ui, hint, 290.0, with_none).inspect(|_| ui.close()));
    shown?.inner
}

/// Lights a field up while something that it takes is held over it, and gives that once it is let go.
fn dropped<T: Send + Sync + 'static>(
    ui: &Ui,
    field: &Response,
    accept: impl Fn(&T) -> Option<String>,
) -> Option<String> {
    let target = accept(&*egui::DragAndDrop::payload::<T>(ui.ctx())?)?;
    let color = theme::ACCENT.gamma_multiply(if field.contains_pointer() { 1.0 } else { 0.35 });
    ui.painter().rect_stroke(field.rect, theme::RADIUS, (1.0, color), egui::StrokeKind::Inside);
    field.dnd_release_payload::<T>().map(|_| target)
}

/// The asset, or else its first part, if that is of this kind.
fn fitting<'a>(index: &'a AssetIndex, kind: &str, path: &'a AssetPath) -> Option<&'a AssetPath> {
    let info = index.get(path)?;
    let fits = index.kind_of(path) == Some(kind) || info.fits(kind);
    fits.then_some(path).or_else(|| info.part_of_kind(kind))
}

fn find_assets(index: &AssetIndex, kind: &str, query: &str) -> Vec<Choice<Picked>> {
    let files = index.files.iter().filter(|info| info.fits(kind)).map(|info| (&info.path, info.kind));
    let rest = index.files.iter().flat_map(|info| &info.parts).chain(&*index.built_in);
    let rest = rest
        .filter(|(path, of)| *of == kind && !path.as_str().ends_with("#prefab"))
        .map(|(path, of)| (path, *of));
    let choice = |(path, kind): (&AssetPath, &str)| {
        Choice::new(icons::of_asset(kind).0, path.file_name(), path.folder(), Some(path.to_string()))
    };
    files
        .chain(rest)
        .filter(|(path, _)| matches(path.as_str(), query))
        .take(Choice::<Picked>::MOST)
        .map(choice)
        .collect()
}

fn find_entities(workspace: &Workspace, query: &str) -> Vec<Choice<Picked>> {
    let world = workspace.world();
    let choice = |entity| {
        let name = world.name(entity).filter(|name| matches(name, query))?;
        let parent = world.parent(entity).and_then(|parent| world.name(parent)).unwrap_or_default();
        Some(Choice::new(icons::of_entity(world, entity).0, name, parent, Some(workspace.id_of(entity)?)))
    };
    world.depth_first().filter_map(choice).take(Choice::<Picked>::MOST).collect()
}
