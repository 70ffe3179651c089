//! The editor on a huge project, beside the editor on a small one.
//!
//! One has 100,000 sprites and 50,000 pictures, half of them in the folder that is being looked at.
//! The other has 100 of each, which is enough to fill its panels. Both run in the default layout at
//! 1440 by 900 on the `null` back end, with a sprite selected and the pointer moving, and take
//! turns. A frame is all that the editor and egui do, up to the triangles. An edit is timed with the
//! frame that shows it, which also redraws the Scene panel and writes the journal.

use std::path::Path;

use egui::{Event, Key, Modifiers, RawInput, Rect, pos2};
use wigeon::Backend;
use wigeon_cook::Processors;
use wigeon_cook::processors::scene::SceneProcessor;
use wigeon_core::{Error, Result};
use wigeon_editor::{Editor, EditorDesc, Graphics, Workspace, install_theme};
use wigeon_gpu::{Gpu, GpuDesc};
use wigeon_scene::{Edit, Entry, Registry};

use crate::programs::write;
use crate::scenes::level;
use crate::table::{Figure, Table, Target};
use crate::timing::{median, seconds};

const ROUNDS: usize = 201;
const PICTURE: &str =
    r##"<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"><circle cx="4" cy="4" r="4"/></svg>"##;

/// Does something to a session for the nth time. The frame after it is timed too.
type Work = fn(&mut Session, usize) -> bool;

pub(crate) fn measure(table: &mut Table) -> Result {
    let folder = tempfile::tempdir().map_err(Error::new)?;
    let mut small = Session::open(&folder.path().join("small"), 100, 100)?;
    let mut large = Session::open(&folder.path().join("large"), 100_000, 50_000)?;
    let rows: [(&str, Work, f64); 4] = [
        ("An editor frame with 100,000 entities and 50,000 assets", |_, _| true, 2.0),
        ("Set a field in that project, and show it", set_field, 1.25),
        ("Undo that, and show it", |session, _| session.press(Key::Z), 1.25),
        ("Create or delete an entity there, and show it", create_or_delete, 1.25),
    ];
    for (name, work, most) in rows {
        let mut samples = [Vec::new(), Vec::new()];
        for round in 0..ROUNDS {
            for (session, samples) in [&mut small, &mut large].into_iter().zip(&mut samples) {
                let mut has_worked = false;
                samples.push(seconds(|| (has_worked = work(session, round), session.frame())));
                has_worked.then_some(()).ok_or_else(|| Error::new("the editor refused an edit"))?;
            }
        }
        let [small, large] = samples.map(|samples| Figure::Seconds(median(samples)));
        table.add(name, large, "100 of each", small, Target::AtMost(most));
    }
    Ok(())
}

fn set_field(session: &mut Session, round: usize) -> bool {
    let field = ["Transform", "position", "x"].into_iter().collect();
    session.workspace().edit("Move", Edit::SetField { entity: "e1".into(), field, value: round.into() })
}

fn create_or_delete(session: &mut Session, round: usize) -> bool {
    let entry = Entry { parent: Some("e0".into()), ..Entry::new("new") };
    let edit = match round % 2 {
        0 => Edit::Create { entry, before: Some("e1".into()) },
        _ => Edit::Delete { entity: entry.id },
    };
    session.workspace().edit("Create or delete", edit)
}

struct Session {
    editor: Editor,
    graphics: Graphics,
    ctx: egui::Context,
    events: Vec<Event>,
}

impl Session {
    fn open(folder: &Path, entities: usize, assets: usize) -> Result<Self> {
        write(&folder.join("wigeon.toml"), "name = \"bench\"\nstart_scene = \"level.scene.json\"\n")?;
        write(&folder.join("assets/level.scene.json"), level(entities))?;
        write(&folder.join("assets/rock.svg"), PICTURE)?;
        for number in 2..assets {
            let place = if number % 2 == 0 { String::new() } else { format!("more/{}/", number / 200) };
            write(&folder.join(format!("assets/{place}{number}.svg")), PICTURE)?;
        }
        let registry = Registry::new().register::<wigeon::render::Sprite>().clone();
        let processors = Processors::standard().with(SceneProcessor::new(registry));
        let desc = EditorDesc {
            project: Some(folder.into()),
            processors,
            data_folder: None,
            ..EditorDesc::default()
        };
        let graphics = Graphics::headless(Gpu::headless(GpuDesc {
            backend: Some(Backend::Null),
            ..GpuDesc::default()
        })?);
        let (editor, ctx) = (Editor::new(desc, graphics.clone()), egui::Context::default());
        install_theme(&ctx);

        let mut session = Self { editor, graphics, ctx, events: Vec::new() };
        session.settle();
        let sprite = session.editor.workspace().and_then(|workspace| workspace.entity("e1"));
        let sprite = sprite.ok_or_else(|| Error::new("the editor did not open the level"))?;
        session.workspace().selection_mut().set([sprite]);
        session.settle();
        Ok(session)
    }

    fn workspace(&mut self) -> &mut Workspace {
        self.editor.workspace_mut().expect("it was opened")
    }

    fn press(&mut self, key: Key) -> bool {
        let event = |pressed| Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers: Modifiers::COMMAND,
        };
        self.events.extend([true, false].map(event));
        // The command runs at the end of this frame, and the next one shows what it did.
        let was_unsaved = self.workspace().scene().is_unsaved();
        self.frame();
        was_unsaved
    }

    fn settle(&mut self) {
        (0..60).for_each(|_| self.frame());
        while self.editor.is_loading() {
            std::thread::sleep(std::time::Duration::from_millis(50));
            (0..3).for_each(|_| self.frame());
        }
    }

    fn frame(&mut self) {
        let pointer = pos2(100.0, 150.0 + (self.ctx.cumulative_frame_nr() % 300) as f32);
        self.events.push(Event::PointerMoved(pointer));
        let screen_rect = Some(Rect::from_min_max(pos2(0.0, 0.0), pos2(1440.0, 900.0)));
        let input = RawInput { screen_rect, events: std::mem::take(&mut self.events), ..RawInput::default() };
        let mut output = self.ctx.run_ui(input, |ui| self.editor.ui(ui));
        self.graphics.update_textures(&mut output.textures_delta);
        std::hint::black_box(self.ctx.tessellate(output.shapes, output.pixels_per_point));
    }
}
