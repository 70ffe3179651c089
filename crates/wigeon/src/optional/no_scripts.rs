//! Without `scripts`, there is no `Script` component, and so never a script to run.

use wigeon_assets::Assets;
use wigeon_core::data::Value;
use wigeon_core::reflect::Links;
use wigeon_core::{Entity, Result};
use wigeon_scene::api::{Api, Audience, CallRule, Host, MarkedField, ScriptField, ScriptState};
use wigeon_scene::{Registry, World};

pub(crate) struct Scripts;

impl Scripts {
    pub(crate) fn new(_: &Api, _: &Registry, _: &Assets) -> Self {
        Self
    }

    pub(crate) fn on_print(&mut self, _: impl FnMut(&str)) {}
    pub(crate) fn update(&mut self, _: &mut Host) {}
    pub(crate) fn update_again(&mut self, _: &mut Host, _: &[Entity]) {}
    pub(crate) fn deliver_again(&mut self, _: &mut Host, _: &[Entity]) {}
    pub(crate) fn late_update(&mut self, _: &mut Host) {}
    pub(crate) fn leave_scene(&mut self, _: &mut Host) {}
    pub(crate) fn draw(&mut self, _: &mut Host, _: f32) {}
    pub(crate) fn tell(&mut self, _: &mut Host, _: Audience, _: &str, _: &[Value]) {}
    pub(crate) fn reload(&mut self, _: &World) {}
    pub(crate) fn write_fields(&mut self, _: &mut World) {}
    pub(crate) fn capture(&mut self, _: &World, _: &mut Vec<u8>) {}
    pub(crate) fn visit_state(&mut self, _: &World, _: impl FnMut(&str, &str, Entity, &[u8])) {}

    pub(crate) fn restore(&mut self, _: &World, _: &[u8]) -> Result {
        Ok(())
    }

    pub(crate) fn export(&mut self, _: &World, _: &dyn Links) -> Result<Value> {
        Ok(Value::Null)
    }

    pub(crate) fn import(&mut self, _: &World, _: &Value, _: &dyn Links) -> Result {
        Ok(())
    }

    pub(crate) fn call_rule(&self, _: Entity, _: &str) -> Option<CallRule> {
        None
    }

    pub(crate) fn answer(&mut self, _: &mut Host, _: Entity, _: &str, _: &[Value]) -> Result {
        Ok(())
    }

    pub(crate) fn error_count(&self) -> usize {
        0
    }

    pub(crate) fn screen_text(&self) -> &'static str {
        ""
    }
}

impl ScriptState for Scripts {
    fn marked_fields(&mut self, _: Entity) -> Vec<MarkedField> {
        Vec::new()
    }

    fn fields(&mut self, _: Entity) -> Vec<(usize, String, Value)> {
        Vec::new()
    }

    fn get(&mut self, _: ScriptField) -> Result<Value> {
        Ok(Value::Null)
    }

    fn numbers(&mut self, _: ScriptField) -> Option<[f64; 3]> {
        None
    }

    fn suits(&mut self, _: ScriptField, _: &Value) -> bool {
        false
    }

    fn set(&mut self, _: &World, _: ScriptField, _: &Value) {}

    fn prepare(&mut self, _: &World, _: Entity) {}
}
