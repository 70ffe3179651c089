//! A world with widgets, stepped as a game would step it.

use std::sync::LazyLock;

use wigeon_assets::kinds::{TextSettings, UiSettings};
use wigeon_assets::{AssetPath, Assets, Cooked, Memory};
use wigeon_core::data::{Value, parse_json};
use wigeon_core::input::{Input, InputEvent, Key, PlatformRequest};
use wigeon_core::math::{Rect, Vec2};
use wigeon_core::{Entity, reflect};
use wigeon_scene::{Component, World};
use wigeon_text::{BOLD_FONT_PATH, FONT_PATH, FieldSettings, Font, Locale, Strings};
use wigeon_ui::{Happening, Mark, Ui};

pub(crate) const STEP: f32 = 1.0 / 60.0;

pub(crate) struct Game {
    pub(crate) world: World,
    pub(crate) ui: Ui,
    pub(crate) input: Input,
    pub(crate) assets: Assets,
    pub(crate) locale: Locale,
    pub(crate) requests: Vec<PlatformRequest>,
    heard: Vec<(String, Happening)>,
    files: Memory,
}

impl Game {
    /// Each line is a name, with its parent's after a `<`, and then its components without the outer braces.
    pub(crate) fn new(widgets: &str) -> Self {
        static FONT: LazyLock<Cooked> = LazyLock::new(|| {
            Font::new(notosans::REGULAR_TTF.to_vec(), FieldSettings::default()).unwrap().encode(&[])
        });
        let (assets, files) = (Assets::default(), Memory::new("files"));
        let rows = [("play".to_owned(), vec!["Play".to_owned(), "Spiel beginnen".to_owned()])].into();
        let strings = Strings { languages: vec!["en".into(), "de".into()], rows }.encode();
        for (path, cooked) in
            [(FONT_PATH, FONT.clone()), (BOLD_FONT_PATH, FONT.clone()), ("a.strings.csv", strings)]
        {
            files.insert(AssetPath::new(path).unwrap(), cooked);
        }
        assets.vfs().mount(files.clone(), 0);
        let locale = Locale::new(
            &TextSettings { strings: vec!["a.strings.csv".into()], ..Default::default() },
            &assets,
        );
        let (world, ui, input, requests, heard) = Default::default();
        let mut game = Self { world, ui, input, assets, locale, requests, heard, files };
        wigeon_ui::register(&mut game.world);
        game.add(widgets);
        game.resize(1280.0, 720.0, 1.0);
        game
    }

    pub(crate) fn add(&mut self, widgets: &str) {
        for line in widgets.lines().map(str::trim).filter(|line| !line.is_empty()) {
            let (names, components) = line.split_once(' ').unwrap_or((line, ""));
            let (name, parent) = names
                .split_once('<')
                .map_or((names, None), |(name, parent)| (name, Some(self.entity(parent))));
            let entity = self.world.spawn(());
            self.world.set_name(entity, name);
            self.world.set_parent_keeping_local(entity, parent).unwrap();
            self.write(entity, components);
        }
    }

    /// Changes the fields that `components` gives.
    pub(crate) fn set(&mut self, name: &str, components: &str) {
        self.write(self.entity(name), components);
    }

    fn write(&mut self, entity: Entity, components: &str) {
        for (name, fields) in
            parse_json(format!("{{{components}}}").as_bytes()).unwrap().value.as_map().unwrap()
        {
            let component = self.world.registry().find(name).unwrap();
            if component.get(&self.world, entity).is_none() {
                component.insert(&mut self.world, entity, &*(component.info().default)()).unwrap();
            }
            reflect::apply(
                component.get_mut(&mut self.world, entity).unwrap().into_mut(),
                fields,
                &self.assets,
            )
            .unwrap();
        }
    }

    pub(crate) fn entity(&self, name: &str) -> Entity {
        self.world.find(name).unwrap_or_else(|| panic!("no entity is called {name}"))
    }

    pub(crate) fn get<T: Component>(&self, name: &str) -> &T {
        self.world.get(self.entity(name)).unwrap()
    }

    pub(crate) fn show(&mut self, name: &str, shown: bool) {
        self.world.set_enabled(self.entity(name), shown);
        self.wait(1);
    }

    pub(crate) fn save(&mut self, path: &str, cooked: Cooked) {
        self.files.insert(AssetPath::new(path).unwrap(), cooked);
        self.assets.update();
        self.assets.wait_for_all();
    }

    pub(crate) fn configure(&mut self, settings: UiSettings) {
        self.ui.configure(&settings, &self.assets);
        self.wait(1);
    }

    /// The world is seen at 100 pixels to the metre, and only in front of z = 0.
    pub(crate) fn step(&mut self, events: impl IntoIterator<Item = InputEvent>) {
        let Self { world, ui, input, assets, locale, .. } = self;
        world.update_poses();
        input.advance(events);
        ui.begin_step(world, assets, locale, input, STEP, |_, point| {
            (point.z <= 0.0).then(|| point.truncate() * 100.0)
        });
        self.heard.extend(
            ui.events().iter().map(|it| (world.name(it.widget).unwrap().to_owned(), it.what.clone())),
        );
        self.requests.extend(ui.end_step(world, assets, locale, STEP));
        ui.paint(assets, locale);
    }

    pub(crate) fn wait(&mut self, steps: usize) {
        (0..steps).for_each(|_| self.step([]));
    }

    pub(crate) fn resize(&mut self, width: f32, height: f32, scale: f32) {
        self.step([InputEvent::Resized { size: Vec2::new(width, height), scale }]);
    }

    pub(crate) fn press(&mut self, keys: &[Key]) {
        for &key in keys {
            self.step([InputEvent::Down(key)]);
            self.step([InputEvent::Up(key)]);
        }
    }

    /// All in one step, as a quick typist's are.
    pub(crate) fn chord(&mut self, keys: &[Key]) {
        self.step(
            keys.iter().copied().map(InputEvent::Down).chain(keys.iter().rev().copied().map(InputEvent::Up)),
        );
    }

    pub(crate) fn type_text(&mut self, text: &str) {
        self.step([InputEvent::Text(text.into())]);
    }

    pub(crate) fn drag(&mut self, from: Vec2, to: Vec2) {
        self.step([InputEvent::Pointer(from), InputEvent::Down(Key::MouseLeft)]);
        self.step([InputEvent::Pointer(to), InputEvent::Up(Key::MouseLeft)]);
    }

    pub(crate) fn click_at(&mut self, point: Vec2) {
        self.drag(point, point);
    }

    pub(crate) fn click(&mut self, name: &str) {
        self.click_at(self.rect(name).center());
    }

    pub(crate) fn rect(&self, name: &str) -> Rect {
        self.ui.rect(self.entity(name)).unwrap()
    }

    pub(crate) fn read(&self, name: &str) -> Value {
        self.ui.read(&self.world, self.entity(name))
    }

    pub(crate) fn focus(&self) -> &str {
        self.ui.focus().and_then(|focus| self.world.name(focus)).unwrap_or_default()
    }

    /// What has happened since the last call, but for moves of the focus.
    pub(crate) fn heard(&mut self) -> Vec<(String, Happening)> {
        self.heard.drain(..).filter(|(_, what)| *what != Happening::Focus).collect()
    }

    /// From back to front, each with its clip.
    pub(crate) fn marks(&self) -> Vec<(&Mark, Option<Rect>)> {
        let mut drawings: Vec<_> = self.ui.drawings().slots.iter().collect();
        drawings.sort_by_key(|drawing| drawing.order);
        drawings.iter().flat_map(|drawing| drawing.marks.iter().map(|mark| (mark, drawing.clip))).collect()
    }

    pub(crate) fn texts(&self) -> Vec<&str> {
        self.marks()
            .into_iter()
            .filter_map(
                |(mark, _)| if let Mark::Text { block, .. } = mark { Some(block.text()) } else { None },
            )
            .collect()
    }
}

pub(crate) fn event(name: &str, what: Happening) -> (String, Happening) {
    (name.into(), what)
}

pub(crate) fn rect(x: f32, y: f32, width: f32, height: f32) -> Rect {
    Rect::new(Vec2::new(x, y), Vec2::new(x + width, y + height))
}

/// `count` widgets in `parent`, called `row0` and so on. A `#` in `components` is the number.
pub(crate) fn rows(parent: &str, count: usize, components: &str) -> String {
    (0..count)
        .map(|row| format!("row{row}<{parent} {}\n", components.replace('#', &row.to_string())))
        .collect()
}
