//! What replication asks of a script language, so that neither has to name the other.
//!
//! Values are data in which a vector is `{"$vector": […]}` and an entity `{"$entity": "its bits"}`.

use wigeon_core::data::Value;
use wigeon_core::reflect::Replicate;
use wigeon_core::{Entity, Reflect, Result};

use super::Host;
use crate::World;

/// Names a field of one of an entity's scripts.
#[derive(Clone, Copy, Debug)]
pub struct ScriptField<'a> {
    /// Whose script.
    pub entity: Entity,
    /// The script's place in the entity's list.
    pub script: usize,
    /// The field's name.
    pub name: &'a str,
}

/// A field that a script has marked as replicated.
#[derive(Clone, Debug)]
pub struct MarkedField {
    /// The script's place in the entity's list.
    pub script: usize,
    /// The field's name.
    pub name: String,
    /// 1 for a number, 3 for a vector, and otherwise 0.
    pub numbers: usize,
    /// Its options.
    pub mark: Replicate,
}

/// The state of running scripts. Reading it changes nothing.
pub trait ScriptState {
    /// The marked fields of the entity's scripts.
    fn marked_fields(&mut self, entity: Entity) -> Vec<MarkedField>;

    /// Every field of the entity's scripts that holds plain data: its script, its name and that data.
    fn fields(&mut self, entity: Entity) -> Vec<(usize, String, Value)>;

    /// What a field holds.
    fn get(&mut self, field: ScriptField) -> Result<Value>;

    /// A field's number or vector, without the cost of a [`Value`].
    fn numbers(&mut self, field: ScriptField) -> Option<[f64; 3]>;

    /// Whether `value` is of the type that the field was declared with.
    fn suits(&mut self, field: ScriptField, value: &Value) -> bool;

    /// Changes a field, even if its script has yet to start.
    fn set(&mut self, world: &World, field: ScriptField, value: &Value);

    /// Gives an entity that has only just appeared its scripts, so that their fields can be read.
    fn prepare(&mut self, world: &World, entity: Entity);
}

/// The scripts that are told of something that has happened.
#[derive(Clone, Copy, Debug)]
pub enum Audience {
    /// Every script.
    Everyone,
    /// Those of an entity.
    Entity(Entity),
    /// One of an entity's, by its place in the list.
    Script(Entity, usize),
}

/// Where a remote call runs, and who may make it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Reflect)]
pub struct CallRule {
    /// Default: `server`.
    pub to: CallTarget,
    /// Whether any player may make this call to the server, and not only the owner. Default: false.
    pub from_anyone: bool,
    /// Whether it arrives for certain, and in order. Default: true.
    pub reliable: bool,
}

/// The machines on which a remote call runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum CallTarget {
    /// The server.
    #[default]
    Server,
    /// That of the entity's owner, or the server if it has none.
    Owner,
    /// The server, and every client that can see the entity.
    All,
}

impl Default for CallRule {
    fn default() -> Self {
        Self::to(CallTarget::Server)
    }
}

impl CallRule {
    /// A reliable call to `target`.
    pub const fn to(target: CallTarget) -> Self {
        Self { to: target, from_anyone: false, reliable: true }
    }
}

/// A call that a script makes.
pub struct RemoteCall<'a> {
    /// Whose method.
    pub entity: Entity,
    /// The method's name.
    pub name: &'a str,
    /// How it was declared.
    pub rule: CallRule,
    /// A list.
    pub arguments: Value,
}

/// Sends a call to the other machines that it is for, and says whether it is for this one too.
pub type CallRouter = fn(&mut Host, RemoteCall) -> Result<bool>;
