//! Random gestures. They come in rounds, and after each the tabs are closed and the editor is weighed.
#![cfg(all(target_os = "linux", target_env = "gnu"))]

use egui::{Event, Key, Modifiers, MouseWheelUnit, PointerButton, Pos2, TouchPhase, pos2, vec2};
use egui_kittest::kittest::Queryable;
use wigeon::math::Rng;
use wigeon::scene::Document;
use wigeon_testing::{alone, assert_level, heap_bytes, size};

use crate::support::Rig;

const LONGEST_ROUND: usize = 100;
const TYPED: [&str; 14] =
    ["0", "-1", "3", "0.001", "1e30", "-1e9", "nan", "", " ", "duck", "a/b", "鴨 é", "#ff8800", "main"];
/// The starts of commands' titles, and of the names of things to create.
const COMMANDS: [&str; 16] = [
    "Create",
    "Create sp",
    "Create cam",
    "Create li",
    "Group",
    "Make prefab",
    "Unpack",
    "Open prefab",
    "Apply to",
    "Revert to",
    "3D view",
    "2D view",
    "Reset layout",
    "New mat",
    "New folder",
    "Save scene as",
];

struct Monkey {
    rig: Rig,
    rng: Rng,
    clipboard: String,
}

impl Monkey {
    /// Mostly a place on some widget, and else anywhere.
    fn place(&mut self) -> Pos2 {
        let window = self.rig.ui.ctx.content_rect();
        let ends_work = |label: String| ["Quit", "Close project"].contains(&&*label);
        let widgets = self.rig.ui.query_all_by(|node| {
            node.bounding_box().is_some() && node.label().is_some_and(|label| !ends_work(label))
        });
        let rects: Vec<_> = widgets.map(|it| it.rect()).filter(|it| window.contains(it.center())).collect();
        let rect = self.rng.pick(&rects).copied().filter(|_| self.rng.chance(0.75)).unwrap_or(window);
        rect.lerp_inside(vec2(self.rng.range(0.1..0.9), self.rng.range(0.1..0.9)))
    }

    fn button(&mut self, pos: Pos2, button: PointerButton, modifiers: Modifiers, pressed: bool) {
        self.rig.ui.event_modifiers(Event::PointerButton { pos, button, pressed, modifiers }, modifiers);
    }

    fn key(&mut self) {
        use Key::*;
        let plain = [Escape, Enter, Tab, Delete, F2, F5, F6, F7, F8, F8, ArrowDown, ArrowRight, Space];
        let letters = [Q, W, E, R, T, B, G, I, F, H, L, Y, X, Num2, Num3, Num5];
        let (modifiers, keys): (_, &[Key]) = match self.rng.below(7) {
            0 | 1 => (Modifiers::NONE, &plain),
            2 | 3 => (Modifiers::NONE, &letters),
            4 | 5 => (Modifiers::COMMAND, &[Z, Z, Z, Y, D, G, A, S, N, W, O, L, M]),
            _ => (Modifiers::COMMAND | Modifiers::SHIFT, &[Z, N, A, S]),
        };
        self.rig.ui.key_press_modifiers(modifiers, *self.rng.pick(keys).unwrap());
    }

    fn gesture(&mut self) {
        use PointerButton::{Middle, Primary, Secondary};
        let (from, none) = (self.place(), Modifiers::NONE);
        let modifiers =
            *self.rng.pick(&[none, none, none, none, Modifiers::SHIFT, Modifiers::COMMAND]).unwrap();
        let button =
            *self.rng.pick(&[Primary, Primary, Primary, Primary, Primary, Secondary, Middle]).unwrap();
        self.rig.ui.hover_at(from);
        match self.rng.below(20) {
            kind @ 0..9 => {
                for pressed in [true, false].repeat(if kind == 0 { 2 } else { 1 }) {
                    self.button(from, button, modifiers, pressed);
                }
                if kind > 6 {
                    self.rig.type_in(self.rng.pick(&TYPED).unwrap());
                }
            }
            kind @ 9..13 => {
                let to = if kind < 11 { self.place() } else { from + vec2(60.0, -25.0) };
                self.button(from, button, modifiers, true);
                self.rig.ui.hover_at(from.lerp(to, 0.5));
                if self.rng.chance(0.2) {
                    self.key();
                }
                self.rig.ui.hover_at(to);
                self.button(to, button, modifiers, false);
            }
            13..17 => self.key(),
            17 => self.rig.ui.event(Event::MouseWheel {
                unit: MouseWheelUnit::Line,
                delta: vec2(0.0, self.rng.range(-8.0..8.0)),
                phase: TouchPhase::Move,
                source: egui::MouseWheelSource::Wheel,
                modifiers,
            }),
            18 => self.rig.command(self.rng.pick(&COMMANDS).unwrap()),
            _ => {
                let paste = Event::Paste(self.clipboard.clone());
                self.rig.ui.event(self.rng.pick(&[Event::Copy, Event::Cut, paste]).unwrap().clone());
            }
        }
        self.rig.ui.step();
        for command in &self.rig.ui.output().platform_output.commands {
            if let egui::OutputCommand::CopyText(text) = command {
                self.clipboard.clone_from(text);
            }
        }
        self.rig.ui.step();
    }

    /// Stops any game and closes every tab. What each holds must read back as it is.
    fn tidy(&mut self) {
        let rig = &mut self.rig;
        rig.ui.ctx.set_zoom_factor(1.0);
        rig.ui.hover_at(pos2(1.0, 1.0));
        for _ in 0..100 {
            if let Some(answer) =
                ["Don't save", "Take the file's", "Discard"].into_iter().find(|it| rig.has(it))
            {
                rig.click(answer);
                continue;
            }
            [Key::Escape, Key::F8].into_iter().for_each(|key| rig.ui.key_press(key));
            rig.ui.step();
            let text = rig.text();
            assert_eq!(Document::parse("the tab", text.as_bytes()).unwrap().to_text(), text);
            if rig.workspace().scene().title() == "Untitled" && !rig.workspace().scene().is_unsaved() {
                return;
            }
            rig.press(Modifiers::COMMAND, Key::W);
        }
        panic!("the tabs cannot be closed");
    }
}

fn endure(project: &str, scenes: &[&str], seed: u64) {
    alone(|| {
        let mut monkey =
            Monkey { rig: Rig::with_copy_of(project), rng: Rng::new(seed), clipboard: "{".into() };
        let gestures = size(48, 5000);
        let length = LONGEST_ROUND.min(gestures / 4);
        let (mut heap, mut objects, mut edited) = (Vec::new(), Vec::new(), 0);
        for round in 0..gestures / length {
            let scene = scenes[round % scenes.len()].parse().unwrap();
            assert!(monkey.rig.workspace_mut().open_scene(&scene), "round {round}");
            monkey.rig.command("Reset layout");
            for _ in 0..length {
                monkey.gesture();
                if monkey.rig.ui.state().workspace().is_none() {
                    monkey.rig = monkey.rig.reopen();
                }
                edited += usize::from(monkey.rig.workspace().scene().is_unsaved());
            }
            monkey.tidy();
            monkey.rig.restore(project);
            monkey.rig.wait_until("all is loaded", |rig| !rig.ui.state().is_loading());
            assert_eq!(monkey.rig.gpu.errors(), [""; 0], "round {round}");
            heap.push(heap_bytes());
            objects.push(monkey.rig.gpu.object_count());
        }
        println!("{gestures} gestures, {edited} of them in an edited scene");
        assert!(edited > 0);
        assert_level("GPU objects", &objects, 100);
        assert_level("bytes on the heap", &heap, 8 << 20);
    });
}

#[test]
fn random_gestures_on_a_tile_map_break_nothing_and_leak_nothing() {
    endure("examples/cavern", &["cavern.scene.json"], 1);
}

#[test]
fn random_gestures_on_prefabs_in_2d_and_3d_break_nothing_and_leak_nothing() {
    endure("examples/playground", &["main.scene.json", "solids.scene.json"], 2);
}
