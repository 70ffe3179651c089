//! What scripts can call and be told, in no particular language.
//!
//! A subject adds its functions to an [`Api`] as Rust closures over reflected types. A language
//! supplies one conversion to and from reflected values, and gets every function from that, with
//! its type definitions and its reference.
//!
//! ```text
//! api.function("sound.play(clip, volume)", "Plays a sound once.",
//!     |host: &mut Host, clip: Handle<Sound>, volume: Option<f32>| host.get_mut::<Mixer>()?.play(clip, volume));
//! ```

mod function;
mod host;
mod remote;
mod time;

use std::any::{Any, TypeId};
use std::collections::VecDeque;
use std::rc::Rc;

use wigeon_core::reflect::TypeInfo;
use wigeon_core::{Entity, Reflect, Scratch};

pub use function::{Answer, Body, Call, Function, Parameter};
pub use host::Host;
pub use remote::{
    Audience, CallRouter, CallRule, CallTarget, MarkedField, RemoteCall, ScriptField, ScriptState,
};
pub use time::Time;

/// An argument that a function only reads. Unlike a `String`, it costs no allocation.
pub type Str = Scratch<String>;

/// The functions and events that scripts can use. Clones share the functions.
#[derive(Clone, Default)]
pub struct Api {
    libraries: Vec<(&'static str, &'static str)>,
    functions: Vec<Rc<Function>>,
    events: Vec<Event>,
    /// Carries scripts' remote calls. Without it, each runs where it is made.
    #[doc(hidden)]
    pub call_router: Option<CallRouter>,
}

/// A callback that a subject sends to the scripts of an entity.
#[derive(Clone, Copy, Debug)]
pub struct Event {
    /// The callback's name.
    pub name: &'static str,
    /// The type of its one argument, whose doc comment describes the event.
    pub info: &'static TypeInfo,
}

impl Api {
    /// The library whose functions are the methods of entities. Each takes the entity first.
    pub const ENTITY: &str = "entity";

    /// Describes a library, for the reference.
    pub fn library(&mut self, name: &'static str, docs: &'static str) -> &mut Self {
        self.libraries.push((name, docs));
        self
    }

    /// Adds a function, or replaces the one of that name. `signature` is like `sound.play(clip, volume)`.
    ///
    /// `body` takes a `&mut Host` and up to six reflected arguments, of which `Option`s may be left
    /// out. It returns a `Result` of nothing or of a reflected value; an error stops the script.
    ///
    /// # Panics
    /// If `signature` is malformed, or does not name each of the arguments of `body`.
    pub fn function<Shape>(
        &mut self,
        signature: &'static str,
        docs: &'static str,
        body: impl Body<Shape>,
    ) -> &mut Self {
        let new = Function::new(signature, docs, body);
        self.functions.retain(|old| (old.library, old.name) != (new.library, new.name));
        self.functions.push(Rc::new(new));
        self
    }

    /// Declares that an `E` [sent](Events::send) to an entity calls `name` in its scripts.
    pub fn event<E: Reflect>(&mut self, name: &'static str) -> &mut Self {
        self.events.push(Event { name, info: E::type_info() });
        self
    }

    /// Every function, in the order they were added.
    #[doc(hidden)]
    pub fn functions(&self) -> &[Rc<Function>] {
        &self.functions
    }

    /// Every event, in the order they were declared.
    #[doc(hidden)]
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// What [`library`](Self::library) said about `name`, or nothing.
    #[doc(hidden)]
    pub fn library_docs(&self, name: &str) -> &'static str {
        self.libraries.iter().find(|library| library.0 == name).map_or("", |library| library.1)
    }
}

/// Events on their way to scripts. They arrive in the step they are sent in, so no snapshot holds any.
#[derive(Default)]
pub struct Events {
    waiting: VecDeque<(Entity, Box<dyn Reflect>)>,
    /// Those that have been delivered, whose boxes are used again.
    spent: foldhash::HashMap<TypeId, Vec<Box<dyn Reflect>>>,
}

impl Events {
    /// Sends an event of a [declared](Api::event) type to the scripts of `entity`.
    pub fn send<E: Reflect>(&mut self, entity: Entity, event: E) {
        let boxed = match self.spent.get_mut(&TypeId::of::<E>()).and_then(Vec::pop) {
            Some(mut spent) => {
                *spent.downcast_mut().expect("it was kept by its type") = event;
                spent
            }
            None => Box::new(event),
        };
        self.waiting.push_back((entity, boxed));
    }

    /// How many are on their way.
    #[doc(hidden)]
    pub fn waiting(&self) -> usize {
        self.waiting.len()
    }

    /// Takes the oldest event.
    #[doc(hidden)]
    pub fn take(&mut self) -> Option<(Entity, Box<dyn Reflect>)> {
        self.waiting.pop_front()
    }

    /// Takes back an event that has been delivered, so that a later one need not allocate.
    #[doc(hidden)]
    pub fn recycle(&mut self, event: Box<dyn Reflect>) {
        self.spent.entry((&*event as &dyn Any).type_id()).or_default().push(event);
    }
}
