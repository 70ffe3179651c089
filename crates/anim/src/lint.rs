//! Finds in a scene file the misspelt names that would otherwise show only in play.

use wigeon_core::Error;
use wigeon_core::data::{FieldPath, Value};
use wigeon_core::reflect::is_asset_path;
use wigeon_model::ModelAsset;

use crate::library::{find_bone, unknown_clip};
use crate::{Animator, Attachment, StateMachine};

impl Animator {
    /// The clips and bones that `model` lacks, of those that an animator's `data` and its `machine` name.
    #[doc(hidden)]
    pub fn faults_in(
        data: &Value,
        model: &ModelAsset,
        machine: Option<&StateMachine>,
    ) -> Vec<(FieldPath, Error)> {
        let clip = |name: &str| {
            (!name.is_empty() && model.clip(name).is_none() && !is_asset_path(name))
                .then(|| unknown_clip(model, name))
        };
        let bone = |name: &str| find_bone(&model.skeleton, name).err();
        let is_state = |name: &&str| machine.is_some_and(|it| it.graphs[0].state(name).is_some());
        let mut faults = vec![
            ("clip", name_in(data, "clip").filter(|name| !is_state(name)).and_then(clip)),
            ("root_bone", name_in(data, "root_bone").and_then(bone)),
        ];
        for graph in machine.iter().flat_map(|machine| &machine.graphs) {
            faults.extend(graph.mask.iter().map(|name| ("machine", bone(name))));
            for state in &graph.states {
                let in_state = |error: Error| error.about(format_args!("state `{}`", state.name));
                faults.extend(state.clips.iter().map(|each| ("machine", clip(&each.clip.0).map(in_state))));
            }
        }
        faults.into_iter().filter_map(|(field, error)| Some(placed(field, error?))).collect()
    }
}

impl Attachment {
    /// The fault in an attachment's `data`, if `model` lacks its bone.
    #[doc(hidden)]
    pub fn fault_in(data: &Value, model: &ModelAsset) -> Option<(FieldPath, Error)> {
        Some(placed("bone", find_bone(&model.skeleton, name_in(data, "bone")?).err()?))
    }
}

fn name_in<'a>(data: &'a Value, field: &str) -> Option<&'a str> {
    data.get(field)?.as_str().filter(|name| !name.is_empty())
}

fn placed(field: &str, error: Error) -> (FieldPath, Error) {
    (FieldPath::from_iter([field]), error.about(field))
}
