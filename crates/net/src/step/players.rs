//! Each player's input, as every machine that simulates their entities sees it.
//!
//! It is made from frames even for the player at this machine, so a prediction reads the very numbers
//! that the server will.

use wigeon_core::Reflect;
use wigeon_core::input::{Bindings, Input, InputEvent, Stick};
use wigeon_core::math::Vec2;

use crate::PlayerId;
use crate::wire::{Button, Controls, Frame, Write};

/// The first buttons are the directions of `Input::arrows`.
const ARROWS: usize = 4;
/// A longer queue of input is cut back at once.
const MOST_WAITING: usize = 20;
/// The queue is cut back to this, if it has been longer for [`PATIENCE`] steps.
const ENOUGH_WAITING: usize = 2;
const PATIENCE: u32 = 120;
/// A player who is not heard from goes on as they were for this many steps, and then lets go.
const MOST_GUESSES: u32 = 30;
const MOST_WRITES: usize = 1024;

#[derive(Default, Reflect)]
pub(super) struct Player {
    pub(super) id: PlayerId,
    /// The level that they last had in place.
    pub(super) level: u32,
    pub(super) input: Input,
    /// The frame that `input` has been brought to.
    frame: Frame,
    /// The round trip, in steps.
    pub(super) ping: u32,
    /// It evens out jitter. Each time that it runs dry, it is one longer afterwards.
    pub(super) queue: Vec<Queued>,
    writes: Vec<Write>,
    /// The client's steps that came last, and that were taken last.
    newest: u64,
    pub(super) taken: u64,
    guesses: u32,
    /// For how many steps the queue has been too long.
    steps_too_long: u32,
}

#[derive(Default, Reflect)]
pub(super) struct Queued {
    step: u64,
    frame: Frame,
}

/// The game's actions, bound to no keys.
pub(super) fn unbound(bindings: &Bindings) -> Bindings {
    let mut bindings = bindings.clone();
    bindings.actions.iter_mut().for_each(|action| action.keys.clear());
    bindings
}

impl Player {
    pub(super) fn new(id: PlayerId, idle: &Input) -> Self {
        Self { id, input: idle.clone(), ..Self::default() }
    }

    /// What this machine's player is doing.
    pub(super) fn frame_of(input: &Input) -> Frame {
        let arrows = input.arrows();
        let arrows = [-arrows.x, arrows.x, -arrows.y, arrows.y].map(|strength| (strength, false));
        let actions =
            input.bindings().actions.iter().map(|it| (input.strength(&*it.name), input.pressed(&*it.name)));
        let buttons = arrows.into_iter().chain(actions).zip(0..).map(|((strength, pressed), number)| {
            Button { number, strength: (strength * 255.0).round() as u8, pressed }
        });
        let buttons =
            buttons.filter(|button| button.strength > 0 || button.pressed).take(Frame::MOST_BUTTONS);
        Frame { buttons: buttons.collect(), mouse_motion: input.mouse_motion().clamp_length_max(1e5) }
    }

    /// Begins a step in which the player does this.
    pub(super) fn play(&mut self, frame: Frame) {
        let is_let_go = |old: &&Button| frame.buttons.iter().all(|button| button.number != old.number);
        let let_go = self.frame.buttons.iter().filter(is_let_go).map(|old| (old.number as usize, 0.0));
        let held = frame.buttons.iter().flat_map(|button| {
            let strengths = [0.0, 1.0, f32::from(button.strength) / 255.0].into_iter();
            strengths.skip(if button.pressed { 0 } else { 2 }).map(|it| (button.number as usize, it))
        });
        let changes = let_go.chain(held);

        let arrows = changes.clone().filter_map(|(number, value)| {
            Some(InputEvent::PadButton { player: 0, key: *Stick::Left.keys().get(number)?, value })
        });
        let motion =
            (frame.mouse_motion != Vec2::ZERO).then_some(InputEvent::MouseMotion(frame.mouse_motion));
        self.input.advance(arrows.chain(motion));
        for (number, strength) in changes.filter(|&(number, _)| number >= ARROWS) {
            self.input.set_action(number - ARROWS, strength);
        }
        self.frame = frame;
    }

    /// Keeps what is new in a packet.
    pub(super) fn hear(&mut self, &Controls { step, ping, ref frames, ref writes }: &Controls) {
        let (first, known) = ((step + 1).saturating_sub(frames.len() as u64), self.newest);
        self.queue.extend(
            frames
                .iter()
                .zip(first..)
                .filter(|it| it.1 > known)
                .map(|(frame, step)| Queued { step, frame: frame.clone() }),
        );
        self.writes.extend(writes.iter().filter(|write| write.step > known).cloned());
        self.writes.drain(..self.writes.len().saturating_sub(MOST_WRITES));
        (self.newest, self.ping) = (known.max(step), ping);
    }

    /// Begins a server's step with the next of a client's. Gives what the client had written by then.
    pub(super) fn play_next(&mut self) -> Vec<Write> {
        self.steps_too_long = if self.queue.len() > ENOUGH_WAITING { self.steps_too_long + 1 } else { 0 };
        let skips = self.queue.len() > MOST_WAITING || self.steps_too_long > PATIENCE;
        let count = if skips { self.queue.len() + 1 - ENOUGH_WAITING } else { self.queue.len().min(1) };
        let frame = match self.queue.drain(..count).reduce(Queued::merged) {
            Some(Queued { step, frame }) => {
                (self.taken, self.guesses) = (step, 0);
                frame
            }
            None => {
                self.guesses = self.guesses.saturating_add(1);
                let held = self.frame.buttons.iter().filter(|_| self.guesses <= MOST_GUESSES);
                Frame {
                    buttons: held.map(|&it| Button { pressed: false, ..it }).collect(),
                    ..Frame::default()
                }
            }
        };
        self.play(frame);
        self.writes.extract_if(.., |write| write.step <= self.taken).collect()
    }
}

impl Queued {
    /// Two steps as one, which loses no press and no turn of the mouse.
    fn merged(self, mut later: Self) -> Self {
        later.frame.mouse_motion += self.frame.mouse_motion;
        for &earlier in self.frame.buttons.iter().filter(|button| button.pressed) {
            match later.frame.buttons.iter_mut().find(|button| button.number == earlier.number) {
                Some(button) => button.pressed = true,
                None => later.frame.buttons.push(Button { strength: 0, ..earlier }),
            }
        }
        later.frame.buttons.truncate(Frame::MOST_BUTTONS);
        later
    }
}
