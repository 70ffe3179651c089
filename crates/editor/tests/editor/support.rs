//! An editor with no window, on a project in a folder of its own.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, Instant};

use egui::{Key, Modifiers, Pos2};
use egui_kittest::kittest::Queryable;
use egui_kittest::{Harness, TestRenderer};
use tempfile::TempDir;
use wigeon::data::Value;
use wigeon::scene::Entity;
use wigeon::{App, AppDesc, Backend};
use wigeon_cook::Processors;
use wigeon_cook::processors::animation::ClipProcessor;
use wigeon_cook::processors::scene::SceneProcessor;
use wigeon_cook::processors::tilemap::MapProcessor;
use wigeon_editor::{Editor, EditorDesc, Graphics, Workspace, install_theme};
use wigeon_gpu::{Gpu, GpuDesc};

/// With this set to a folder, the editor draws for real, and [`Rig::screenshot`] saves there.
const SHOTS: &str = "WIGEON_SCREENSHOTS";

pub(crate) struct Rig {
    pub(crate) ui: Harness<'static, Editor>,
    graphics: Graphics,
    pub(crate) gpu: Gpu,
    /// Shared with the editors that are [opened again](Self::reopen) on it.
    pub(crate) folder: Rc<TempDir>,
}

struct Textures(Graphics);

impl TestRenderer for Textures {
    fn handle_delta(&mut self, delta: &mut egui::TexturesDelta) {
        self.0.update_textures(delta);
    }
}

impl Rig {
    /// A project whose `main.scene.json` has these entities, given without the brackets around them.
    pub(crate) fn with_scene(entities: &str) -> Self {
        Self::with_files(&[("main.scene.json", scene(entities).as_bytes())])
    }

    /// A project with these files in `assets`. It starts in `main.scene.json`.
    pub(crate) fn with_files(files: &[(&str, &[u8])]) -> Self {
        let folder = TempDir::new().unwrap();
        write(
            &folder.path().join("game/wigeon.toml"),
            b"name = \"pond\"\nstart_scene = \"main.scene.json\"\n",
        );
        files.iter().for_each(|(path, bytes)| write(&folder.path().join("game/assets").join(path), bytes));
        Self::open(Rc::new(folder))
    }

    /// A copy of a project of the repository, such as `examples/playground`.
    pub(crate) fn with_copy_of(project: &str) -> Self {
        let folder = TempDir::new().unwrap();
        copy(&in_repository(project), &folder.path().join("game"));
        Self::open(Rc::new(folder))
    }

    /// Puts back the files of the project that this is [a copy of](Self::with_copy_of).
    pub(crate) fn restore(&self, project: &str) {
        copy(&in_repository(project), &self.folder.path().join("game"));
    }

    /// Ends this editor with no goodbye, as `kill -9` would, and starts another.
    pub(crate) fn reopen(self) -> Self {
        let folder = self.folder.clone();
        drop(self);
        Self::open(folder)
    }

    pub(crate) fn open(folder: Rc<TempDir>) -> Self {
        let project = Some(folder.path().join("game"));
        let mut rig = Self::start(folder, |desc| EditorDesc { project, ..desc });
        rig.wait_until("the project is open", |rig| rig.ui.state().workspace().is_some());
        rig
    }

    /// An editor with no project, unless `describe` names one.
    pub(crate) fn start(folder: Rc<TempDir>, describe: impl FnOnce(EditorDesc) -> EditorDesc) -> Self {
        thread_local!(static GPU: RefCell<Option<Gpu>> = const { RefCell::new(None) });
        let backend = std::env::var_os(SHOTS).is_none().then_some(Backend::Null);
        let open = || Gpu::headless(GpuDesc { backend, ..GpuDesc::default() }).unwrap();
        let gpu = GPU.with_borrow_mut(|gpu| gpu.get_or_insert_with(open).clone());
        let graphics = Graphics::headless(gpu.clone());
        let content = Some(Box::new(wigeon::assets::Memory::new("nothing")) as _);
        let registry = App::new(AppDesc { content, ..AppDesc::default() }).unwrap().world.registry().clone();
        let processors = Processors::standard()
            .with(SceneProcessor::new(registry.clone()))
            .with(ClipProcessor::new(registry.clone()))
            .with(MapProcessor::new(registry));
        let data_folder = Some(folder.path().join("user"));
        let desc = describe(EditorDesc { processors, data_folder, ..EditorDesc::default() });
        let ui = Harness::builder()
            .with_size([1440.0, 900.0])
            .with_step_dt(0.02)
            .allow_missing_glyphs()
            // The dock's splitters have no names.
            .with_accessibility_check(false)
            .with_context_setup(install_theme)
            .renderer(Textures(graphics.clone()))
            .build_ui_state(fill_window, Editor::new(desc, graphics.clone()));
        Self { ui, graphics, gpu, folder }
    }

    pub(crate) fn workspace(&self) -> &Workspace {
        self.ui.state().workspace().expect("a project is open")
    }

    pub(crate) fn workspace_mut(&mut self) -> &mut Workspace {
        self.ui.state_mut().workspace_mut().expect("a project is open")
    }

    /// Takes the queued events, and a few frames for what comes of them.
    pub(crate) fn settle(&mut self) {
        self.ui.run_steps(4);
    }

    /// For what other threads bring about.
    pub(crate) fn wait_until(&mut self, what: &str, mut is_so: impl FnMut(&Self) -> bool) {
        let start = Instant::now();
        while !is_so(self) {
            assert!(start.elapsed() < Duration::from_secs(120), "it never came about that {what}");
            std::thread::sleep(Duration::from_millis(20));
            self.ui.step();
        }
        self.settle();
    }

    pub(crate) fn has(&self, label: &str) -> bool {
        self.ui.query_all_by_label(label).next().is_some()
    }

    /// The middle of the widget with this label. Of several, it takes the last, as a menu's would be.
    pub(crate) fn at(&self, label: &str) -> Pos2 {
        self.ui.get_all_by_label(label).last().unwrap().rect().center()
    }

    pub(crate) fn click(&mut self, label: &str) {
        self.ui.get_all_by_label(label).last().unwrap().click();
        self.settle();
    }

    pub(crate) fn click_with(&mut self, modifiers: Modifiers, label: &str) {
        self.ui.get_all_by_label(label).last().unwrap().click_modifiers(modifiers);
        self.settle();
    }

    pub(crate) fn right_click(&mut self, label: &str) {
        self.ui.get_all_by_label(label).last().unwrap().click_secondary();
        self.settle();
    }

    /// The clicks before it are left too far behind to count as part of it.
    pub(crate) fn double_click(&mut self, label: &str) {
        self.ui.run_steps(40);
        (0..2).for_each(|_| self.ui.get_all_by_label(label).last().unwrap().click());
        self.settle();
    }

    /// Into whatever has the keyboard, in place of all that it holds, and then Enter.
    pub(crate) fn type_in(&mut self, text: &str) {
        self.ui.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.ui.event(egui::Event::Text(text.into()));
        self.press(Modifiers::NONE, Key::Enter);
    }

    pub(crate) fn enter(&mut self, label: &str, text: &str) {
        self.click(label);
        self.type_in(text);
    }

    /// Runs a command by its title, from the palette.
    pub(crate) fn command(&mut self, title: &str) {
        self.press(Modifiers::COMMAND, Key::K);
        self.type_in(title);
    }

    pub(crate) fn undo(&mut self) {
        self.press(Modifiers::COMMAND, Key::Z);
    }

    /// The active scene in canonical form.
    pub(crate) fn text(&self) -> String {
        self.workspace().scene().document().to_text()
    }

    pub(crate) fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.file(path)).unwrap()
    }

    pub(crate) fn says(&self, words: &str) -> bool {
        self.ui.query_all_by_label_contains(words).next().is_some()
    }

    pub(crate) fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.ui.key_press_modifiers(modifiers, key);
        self.settle();
    }

    /// Presses at `from`, moves to `to` in a few frames, and lets go.
    pub(crate) fn drag(&mut self, from: Pos2, to: Pos2) {
        self.ui.hover_at(from);
        self.ui.drag_at(from);
        (1..=4).for_each(|step| self.ui.hover_at(from.lerp(to, step as f32 / 4.0)));
        self.settle();
        self.ui.drop_at(to);
        self.settle();
    }

    pub(crate) fn entity(&self, id: &str) -> Entity {
        self.workspace().entity(id).unwrap_or_else(|| panic!("there is no entity `{id}`"))
    }

    pub(crate) fn select(&mut self, ids: &[&str]) {
        let entities: Vec<_> = ids.iter().map(|id| self.entity(id)).collect();
        self.workspace_mut().selection_mut().set(entities);
        self.settle();
    }

    /// What the document says of a field of one of its own entities, as JSON. `null` if nothing.
    pub(crate) fn field(&self, id: &str, path: &str) -> String {
        let components = Value::Map(self.workspace().scene().document().get(id).unwrap().components.clone());
        wigeon::data::to_json_line(components.at(&path.parse().unwrap()).unwrap_or(&Value::Null))
    }

    /// A file in `assets`.
    pub(crate) fn file(&self, path: &str) -> PathBuf {
        self.folder.path().join("game/assets").join(path)
    }

    /// Saves a picture of the whole editor, if pictures are asked for.
    pub(crate) fn screenshot(&mut self, name: &str) {
        let Some(folder) = std::env::var_os(SHOTS) else { return };
        self.wait_until("all is loaded", |rig| !rig.ui.state().is_loading());
        let picture = self.graphics.picture(&self.ui.ctx, self.ui.output().shapes.clone()).unwrap();
        wigeon::tools::save_png(&Path::new(&folder).join(name).with_extension("png"), &picture).unwrap();
    }
}

/// The harness would leave a margin around it.
fn fill_window(ui: &mut egui::Ui, editor: &mut Editor) {
    let window = ui.ctx().content_rect();
    let mut ui = ui.new_child(egui::UiBuilder::new().max_rect(window));
    ui.set_clip_rect(window);
    editor.ui(&mut ui);
}

pub(crate) fn scene(entities: &str) -> String {
    format!("{{ \"format\": 1, \"entities\": [{entities}] }}\n")
}

pub(crate) fn write(file: &Path, bytes: &[u8]) {
    wigeon_core::fs::write_atomic(file, bytes).unwrap();
}

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

fn copy(from: &Path, to: &Path) {
    for entry in from.read_dir().unwrap().map(Result::unwrap) {
        match entry.file_name() {
            name if name == ".wigeon" || name == "build" => {}
            name if entry.path().is_dir() => copy(&entry.path(), &to.join(name)),
            name => write(&to.join(name), &std::fs::read(entry.path()).unwrap()),
        }
    }
}
