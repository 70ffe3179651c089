//! Using a widget by name, through the events that a mouse and a keyboard would make.

use wigeon_core::input::{InputEvent, Key};
use wigeon_core::{Entity, Error, Result};
use wigeon_ui::{Aim, Dropdown, TextField};

use super::Stage;
use crate::Simulation;

/// Lists within lists each take one turn of the wheel.
const MOST_SCROLLS: usize = 32;

/// What a test does to a widget.
pub(super) enum Gesture {
    Click,
    /// Replaces the text of a field.
    Type(String),
    /// Picks the option of a drop-down that shows this.
    Choose(String),
}

impl Stage<'_> {
    pub(super) fn use_widget(&mut self, name: &str, gesture: Gesture) -> Result {
        // What the test has sent comes first, and no menu is open before the first step.
        while !self.director.events.is_empty() {
            self.step()?;
        }
        let simulation = &mut self.session.simulation;
        simulation.lay_out_ui(self.size.as_vec2(), 1.0);
        let widget = simulation.ui.find(&simulation.world, name)?;
        let lacks = |component: &str| {
            Err(Error::new(format_args!("`{name}` is not a `{component}`")).with_fix("name one that is"))
        };
        match gesture {
            Gesture::Type(_) if !simulation.world.has::<TextField>(widget) => lacks("TextField"),
            Gesture::Choose(_) if !simulation.world.has::<Dropdown>(widget) => lacks("Dropdown"),
            Gesture::Click => self.click_widget(widget),
            Gesture::Type(text) => {
                self.click_widget(widget)?;
                let [ctrl, a, delete] = [Key::LeftCtrl, Key::A, Key::Delete];
                let typing = if text.is_empty() { InputEvent::Down(delete) } else { InputEvent::Text(text) };
                self.send([
                    InputEvent::Down(ctrl),
                    InputEvent::Down(a),
                    InputEvent::Up(a),
                    InputEvent::Up(ctrl),
                    typing,
                    InputEvent::Up(delete),
                ])
            }
            Gesture::Choose(option) => {
                self.click_widget(widget)?;
                self.click(|simulation| {
                    simulation.ui.aim_at_option(&option, &simulation.assets, &simulation.state.locale)
                })
            }
        }
    }

    fn click_widget(&mut self, widget: Entity) -> Result {
        self.click(|simulation| simulation.ui.aim(&simulation.world, widget))
    }

    fn click(&mut self, aim: impl Fn(&mut Simulation) -> Result<Aim>) -> Result {
        for _ in 0..MOST_SCROLLS {
            match aim(&mut self.session.simulation)? {
                Aim::Scroll { at, notches } => {
                    self.send([InputEvent::Pointer(at), InputEvent::Wheel(notches)])?
                }
                Aim::At(at) => {
                    self.send([InputEvent::Pointer(at), InputEvent::Down(Key::MouseLeft)])?;
                    return self.send([InputEvent::Up(Key::MouseLeft)]);
                }
            }
        }
        Err(Error::new("the widget cannot be scrolled into sight")
            .with_fix("see whether a script keeps scrolling its list"))
    }

    fn send(&mut self, events: impl IntoIterator<Item = InputEvent>) -> Result {
        self.director.events.extend(events);
        self.step()
    }
}
