//! Names resolved once: a rig for each model in use, and each clip bound to that rig.

use std::collections::HashMap;
use std::sync::Arc;

use wide::f32x4;
use wigeon_assets::{Asset, Assets, Change, EventCursor, Handle};
use wigeon_core::reflect::is_asset_path;
use wigeon_core::{Entity, Error};
use wigeon_model::{Clip, ClipChannel, ModelAsset, Skeleton};

use crate::fields::BoundField;
use crate::pose::{JOINT_SLOTS, rest_slots};
use crate::root_motion::Root;
use crate::{JointMatrix, SpriteSheet, StateMachine};

/// The slot of a track that the rig has no place for.
const NO_SLOT: u32 = u32::MAX;

/// A model's skeleton, laid out for posing.
pub(crate) struct Rig {
    source: Handle<ModelAsset>,
    root_bone: String,
    edition: u32,
    /// Without a model that has loaded, it has no joints.
    model: Arc<ModelAsset>,
    is_broken: bool,
    /// The slots of a pose that nothing animates.
    pub(crate) rest: Vec<f32x4>,
    /// The joint and the inverse bind matrix of each entry of the palette.
    pub(crate) bindings: Vec<(u32, JointMatrix)>,
}

/// A clip whose tracks have found their places in one rig.
pub(crate) struct BoundClip {
    pub(crate) name: String,
    pub(crate) clip: Arc<Clip>,
    pub(crate) seconds: f32,
    /// For each track.
    pub(crate) slots: Vec<u32>,
    /// By phase.
    pub(crate) events: Vec<(f32, String)>,
    pub(crate) root: Option<Root>,
    pub(crate) fields: Vec<BoundField>,
}

/// A rig, and each clip that has been asked for on it.
struct Shelf {
    rig: Arc<Rig>,
    /// The handle keeps a clip loaded, or one that is missing watched for.
    clips: HashMap<String, (Handle<Clip>, Option<Arc<BoundClip>>)>,
}

#[derive(Default)]
pub(crate) struct Library {
    /// Rises when an asset is reloaded, which makes all that was bound out of date.
    pub(crate) edition: u32,
    /// By the model's index and the root bone.
    shelves: HashMap<(u32, String), Shelf>,
    /// The indices of assets that failed to load.
    missing: Vec<u32>,
    reloads: EventCursor,
    /// Not yet given the names of their entities.
    pub(crate) faults: Vec<(Entity, Error)>,
}

/// The library, at work for one entity.
pub(crate) struct Binder<'a> {
    pub(crate) library: &'a mut Library,
    pub(crate) assets: &'a Assets,
    pub(crate) entity: Entity,
}

impl Library {
    pub(crate) fn hear_of_reloads(&mut self, assets: &Assets) {
        let kinds = [ModelAsset::KIND, Clip::KIND, StateMachine::KIND, SpriteSheet::KIND];
        let news = assets.events(&mut self.reloads).filter(|event| match event.change {
            Change::Reloaded => kinds.contains(&event.kind),
            Change::Loaded => self.missing.contains(&event.index),
            Change::Failed | Change::Unloaded => false,
        });
        if news.count() > 0 {
            self.edition += 1;
            self.shelves.clear();
            self.missing.clear();
        }
    }

    /// Lets go of the models that nothing is bound to.
    pub(crate) fn sweep(&mut self) {
        self.shelves.retain(|_, shelf| Arc::strong_count(&shelf.rig) > 1);
    }
}

impl Binder<'_> {
    pub(crate) fn report(&mut self, error: Error) {
        self.library.faults.push((self.entity, error));
    }

    /// Waits for the asset, since a step must not depend on how fast it loads. The store reports failures.
    pub(crate) fn load<T: Asset>(&mut self, handle: &Handle<T>) -> Option<Arc<T>> {
        if handle.is_empty() {
            return None;
        }
        let asset =
            self.assets.get(handle).or_else(|| self.assets.wait(handle).ok().and(self.assets.get(handle)));
        if asset.is_none() && !self.library.missing.contains(&handle.index()) {
            self.library.missing.push(handle.index());
        }
        asset
    }

    pub(crate) fn rig(&mut self, source: &Handle<ModelAsset>, root_bone: &str) -> Arc<Rig> {
        let key = (source.index(), root_bone.to_owned());
        if let Some(shelf) = self.library.shelves.get(&key) {
            return shelf.rig.clone();
        }
        let loaded = self.load(source);
        let is_broken = loaded.is_none() && !source.is_empty();
        let model = loaded.unwrap_or_else(|| Arc::new(ModelAsset::new(Skeleton::default(), Vec::new())));
        let rig = Arc::new(Rig {
            source: source.clone(),
            root_bone: root_bone.into(),
            edition: self.library.edition,
            is_broken,
            rest: rest_slots(&model.skeleton),
            bindings: model.skeleton.bindings().iter().map(|it| (it.node, it.inverse_bind.into())).collect(),
            model,
        });
        if !root_bone.is_empty() {
            self.bone(&rig, root_bone);
        }
        self.library.shelves.insert(key, Shelf { rig: rig.clone(), clips: HashMap::new() });
        rig
    }

    /// The joint of this name, or else a report.
    pub(crate) fn bone(&mut self, rig: &Rig, name: &str) -> Option<usize> {
        let found = find_bone(rig.skeleton(), name).map_err(|error| rig.blame(error));
        found.map_err(|error| error.map(|error| self.report(error))).ok()
    }

    /// Whether each joint is one of `bones`, or lies under one. Empty if there are no `bones`.
    pub(crate) fn mask(&mut self, rig: &Rig, bones: &[String]) -> Vec<bool> {
        if bones.is_empty() {
            return Vec::new();
        }
        let tops: Vec<usize> = bones.iter().filter_map(|name| self.bone(rig, name)).collect();
        let mut held = Vec::new();
        for (joint, &parent) in rig.skeleton().parents().iter().enumerate() {
            held.push(tops.contains(&joint) || held.get(parent as usize) == Some(&true));
        }
        held
    }

    pub(crate) fn clip(&mut self, rig: &Rig, name: &str) -> Option<Arc<BoundClip>> {
        let key = (rig.source.index(), rig.root_bone.clone());
        if name.is_empty() {
            return None;
        } else if let Some((_, known)) = self.library.shelves.get(&key)?.clips.get(name) {
            return known.clone();
        }
        let handle = match rig.model.clip(name) {
            Some(own) => own.clone(),
            None if is_asset_path(name) => self.assets.request(name),
            None => {
                let error = unknown_clip(&rig.model, name);
                rig.blame(error).into_iter().for_each(|error| self.report(error));
                Handle::default()
            }
        };
        let bound = self.load(&handle).map(|clip| Arc::new(self.fit(rig, name, clip)));
        self.library.shelves.get_mut(&key)?.clips.insert(name.into(), (handle, bound.clone()));
        bound
    }

    fn fit(&mut self, rig: &Rig, name: &str, clip: Arc<Clip>) -> BoundClip {
        let slots = rig.slots(&clip);
        let mut strays = clip.targets().iter().zip(&slots).filter(|(_, slot)| **slot == NO_SLOT);
        if let Some(((example, _), _)) = strays.next() {
            let (strays, all) = (1 + strays.count(), slots.len());
            let cause = format!("{strays} of the {all} tracks of `{name}` find no bone, such as `{example}`");
            let error = rig.blame(Error::new(cause).with_fix("give the two skeletons the same bone names"));
            match error {
                Some(error) if strays == all => self.report(error),
                Some(error) if 2 * strays > all => error.warn_once(),
                _ => {}
            }
        }
        let seconds = clip.seconds();
        let phase = |time: f32| if seconds > 0.0 { time / seconds } else { 0.0 };
        BoundClip {
            name: name.into(),
            seconds,
            events: clip.events().iter().map(|event| (phase(event.time), event.name.clone())).collect(),
            root: Root::find(rig.skeleton(), &rig.root_bone, &clip, &slots),
            fields: clip.fields().iter().map(|_| BoundField::default()).collect(),
            slots,
            clip,
        }
    }
}

/// For names that are compared in every step and are mostly empty. `==` would call `memcmp` even then.
#[inline]
pub(crate) fn is_same(a: &str, b: &str) -> bool {
    a.len() == b.len() && (a.is_empty() || a == b)
}

pub(crate) fn unknown_clip(model: &ModelAsset, name: &str) -> Error {
    let error = Error::unknown("clip", name, model.clips.iter().map(|(name, _)| name.as_str()));
    let fix = "it has no clips, so give the path of one, such as `moves.glb#Run`";
    if model.clips.is_empty() { error.with_fix(fix) } else { error }
}

pub(crate) fn find_bone(skeleton: &Skeleton, name: &str) -> Result<usize, Error> {
    skeleton
        .find(name)
        .ok_or_else(|| Error::unknown("bone", name, skeleton.names().iter().map(String::as_str)))
}

impl Rig {
    #[inline]
    pub(crate) fn is_for(&self, model_index: u32, root_bone: &str, edition: u32) -> bool {
        (self.source.index(), self.edition) == (model_index, edition) && is_same(&self.root_bone, root_bone)
    }

    #[inline]
    pub(crate) fn skeleton(&self) -> &Skeleton {
        &self.model.skeleton
    }

    /// Says which model lacks a name. `None` if the model is broken, which has been reported.
    fn blame(&self, error: Error) -> Option<Error> {
        match self.source.path() {
            _ if self.is_broken => None,
            _ if self.source.is_empty() => Some(error.with_fix("it needs a `Model` with a `source`")),
            Some(path) => Some(error.about(format_args!("model `{path}`"))),
            None => Some(error),
        }
    }

    /// Where each of the clip's tracks goes in a pose.
    fn slots(&self, clip: &Clip) -> Vec<u32> {
        /// Tools put a namespace in front, which differs between exports: `mixamorig1:Hips`.
        fn short(name: &str) -> &str {
            name.rsplit([':', '|']).next().unwrap_or(name)
        }
        let (skeleton, first_morph) = (self.skeleton(), self.rest.len() - self.skeleton().morphs().len());
        // The later entry wins: a whole name over a shortened one, and the first joint of a name.
        let names = || skeleton.names().iter().map(String::as_str).enumerate().rev();
        let shortened = names().map(|(joint, name)| (short(name), joint));
        let joints: HashMap<_, _> = shortened.chain(names().map(|(joint, name)| (name, joint))).collect();
        let slot = |(node, channel): &(String, ClipChannel)| {
            let joint = joints.get(node.as_str()).or_else(|| joints.get(short(node))).copied();
            Some(match channel {
                ClipChannel::Translation => JOINT_SLOTS * joint?,
                ClipChannel::Rotation => JOINT_SLOTS * joint? + 1,
                ClipChannel::Scale => JOINT_SLOTS * joint? + 2,
                ClipChannel::Weight(name) => {
                    let is_on_node = |node: u32| joint.is_none_or(|joint| joint == node as usize);
                    first_morph
                        + skeleton.morphs().iter().position(|it| it.name == *name && is_on_node(it.node))?
                }
            })
        };
        clip.targets().iter().map(|target| slot(target).map_or(NO_SLOT, |slot| slot as u32)).collect()
    }
}
