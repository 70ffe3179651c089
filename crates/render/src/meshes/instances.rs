//! Keeps the objects in step with a world's `Model` components: one object for each part of each.

use std::ops::Range;
use std::sync::Arc;

use wigeon_anim::{Poser, animated_models};
use wigeon_assets::{AnyHandle, Assets};
use wigeon_core::math::{Affine, Mat3, Vec4};
use wigeon_core::{Entity, Error};
use wigeon_gpu::Gpu;
use wigeon_model::Model;
use wigeon_scene::{Change, Cursor, PoseCursor, Poses, World};

use super::draws::{Draw, Draws};
use super::objects::{Look, Objects, most_stretch};
use super::pool::Pool;
use super::ranges::Ranges;
use super::rigs::{Rig, Rigs, Rows};
use crate::reports::Reports;
use crate::stream::Mirror;

/// What following the world changes.
pub(super) struct Tables {
    pub(super) objects: Objects,
    pub(super) draws: Draws,
    pub(super) pool: Pool,
    /// Joints and morph weights.
    pub(super) poses: Mirror<Vec4>,
}

struct Instance {
    entity: Entity,
    /// The handle index of its model.
    source: u32,
    rig: Option<Arc<Rig>>,
    /// Its part of the pose table.
    texels: Range<u32>,
    /// The frame in which an animator last posed it.
    animated_in: u64,
}

/// One look at the world.
#[derive(Clone, Copy)]
pub(super) struct Visit<'a> {
    pub(super) world: &'a World,
    pub(super) blend: f32,
    pub(super) assets: &'a Assets,
}

pub(super) struct Instances {
    pub(super) tables: Tables,
    /// By entity index. The objects are apart from the rest because moving reads nothing else.
    objects: Vec<Range<u32>>,
    instances: Vec<Option<Instance>>,
    rigs: Rigs,
    pose_room: Ranges,
    pose_limit: usize,
    /// The handle indices of the models and meshes that have changed since the last frame.
    pub(super) changed_assets: Vec<u32>,
    models: Cursor<Model>,
    moves: PoseCursor,
    poser: Poser,
    animated: Vec<Entity>,
    frame: u64,
    weights: Vec<f32>,
}

impl Instances {
    pub(super) fn new(gpu: &Gpu) -> Self {
        let poses = Mirror::new(gpu, "poses", wgpu::TextureFormat::Rgba32Uint);
        Self {
            tables: Tables {
                objects: Objects::new(gpu),
                draws: Draws::default(),
                pool: Pool::new(gpu),
                poses,
            },
            objects: Vec::new(),
            instances: Vec::new(),
            rigs: Rigs::default(),
            pose_room: Ranges::default(),
            pose_limit: Mirror::<Vec4>::limit(gpu),
            changed_assets: Vec::new(),
            models: Cursor::default(),
            moves: PoseCursor::default(),
            poser: Poser::default(),
            animated: Vec::new(),
            frame: 0,
            weights: Vec::new(),
        }
    }

    pub(super) fn follow(&mut self, visit: Visit<'_>, reports: &mut Reports) {
        self.frame += 1;
        let (mut models, mut changed) =
            (std::mem::take(&mut self.models), std::mem::take(&mut self.changed_assets));
        if !changed.is_empty() {
            changed.sort_unstable();
            changed.iter().for_each(|&index| self.tables.pool.remove(index));
            self.rigs.forget(&mut changed);
            self.tables.draws.is_stale = true;
        }
        models.read(visit.world, |change| match change {
            Change::Added(entity, model) | Change::Changed(entity, model) => {
                self.update(visit, entity, model, reports)
            }
            Change::Removed(entity) => self.remove(entity),
        });
        self.models = models;
        for index in 0..if changed.is_empty() { 0 } else { self.instances.len() } {
            let stale = self.instances[index].as_ref().filter(|it| changed.binary_search(&it.source).is_ok());
            if let Some((entity, model)) = stale.and_then(|it| Some((it.entity, visit.world.get(it.entity)?)))
            {
                self.update(visit, entity, model, reports);
            }
        }
        self.animate(visit);
        self.follow_moves(visit);
    }

    /// The renderer's inner loop.
    fn follow_moves(&mut self, Visit { world, blend, .. }: Visit<'_>) {
        let (runs, objects, poses) = (&self.objects[..], &mut self.tables.objects, world.poses());
        self.moves.read_drawn(world, |entity| {
            if let Some(run) = runs.get(entity.index() as usize) {
                place(objects, run, poses, entity, blend);
            }
        });
    }

    fn animate(&mut self, visit: Visit<'_>) {
        let (mut poser, before) = (std::mem::take(&mut self.poser), self.animated.len());
        for (entity, model, animator) in animated_models(visit.world) {
            if let Some(pose) = poser.pose_of(animator, visit.blend)
                && let Some(instance) = &mut self.instances[entity.index() as usize]
            {
                instance.animated_in = self.frame;
                self.animated.push(entity);
                self.pose(visit, entity, model, bytemuck::cast_slice(pose.palette), pose.weights);
            }
        }
        self.poser = poser;
        for index in 0..before {
            let entity = self.animated[index];
            let has_stopped = |it: &Instance| it.entity == entity && it.animated_in != self.frame;
            if self.instances[entity.index() as usize].as_ref().is_some_and(has_stopped)
                && let Some(model) = visit.world.get(entity)
            {
                self.pose(visit, entity, model, &[], &[]);
            }
        }
        self.animated.drain(..before);
    }

    fn remove(&mut self, entity: Entity) {
        let (index, Tables { objects, draws, .. }) = (entity.index() as usize, &mut self.tables);
        if let Some(instance) = self.instances.get_mut(index).and_then(Option::take) {
            let run = std::mem::take(&mut self.objects[index]);
            run.clone().for_each(|object| draws.release(objects.draw(object as usize)));
            objects.remove(run);
            self.pose_room.give_back(instance.texels);
        }
    }

    /// Gives `entity` the objects that `rig` needs, if there is room for them.
    fn add(&mut self, entity: Entity, source: u32, rig: Option<Arc<Rig>>) -> Option<()> {
        let (index, mut instance) =
            (entity.index() as usize, Instance { entity, source, rig: None, texels: 0..0, animated_in: 0 });
        let (parts, texels) = rig.as_ref().map_or((0, 0), |rig| (rig.parts.len(), rig.pose_texels));
        instance.texels = self.pose_room.take(texels, self.pose_limit)?;
        self.tables.poses.resize(self.pose_room.end() as usize);
        let instance = self.instances[index].insert(instance);
        self.objects[index] = self.tables.objects.add(parts)?;
        instance.rig = rig;
        Some(())
    }

    fn update(&mut self, visit: Visit<'_>, entity: Entity, model: &Model, reports: &mut Reports) {
        let index = entity.index() as usize;
        if index >= self.instances.len() {
            self.instances.resize_with(index + 1, || None);
            self.objects.resize(index + 1, 0..0);
        }
        let rig = self.rigs.find(&model.source, &mut self.tables.pool, visit.assets, reports);
        let is_same =
            |it: &Instance| it.rig.as_ref().zip(rig.as_ref()).is_some_and(|(a, b)| Arc::ptr_eq(a, b));
        if !self.instances[index].as_ref().is_some_and(is_same) {
            self.remove(entity);
            if self.add(entity, model.source.index(), rig).is_none() {
                reports.report(
                    Error::new("the GPU has no room for more models, so some are not drawn")
                        .with_fix("use fewer"),
                );
            }
        }
        let Some(Instance { rig: Some(rig), texels, .. }) = &self.instances[index] else { return };
        rig.check_morphs(model);
        let Tables { objects, draws, pool, .. } = &mut self.tables;
        for (part, object) in rig.parts.iter().zip(self.objects[index].start as usize..) {
            let material = match model.material.index() {
                _ if rig.is_placeholder => AnyHandle::DETACHED_INDEX,
                AnyHandle::EMPTY_INDEX => part.material,
                own => own,
            };
            let draw = draws.hold(Draw {
                mesh: part.mesh,
                material,
                deformation: part.deformation,
                layer: model.layer,
                casts_shadows: model.cast_shadows,
                is_faded: model.color.a < 1.0,
            });
            draws.release(objects.draw(object));
            objects.set_draw(object, draw);
            let pooled = pool.get(part.mesh).expect("a rig is forgotten with its meshes");
            *objects.looks.write(object) = Look {
                tint: model.color,
                params: model.params,
                joints_at: texels.start + 3 * part.bindings.start as u32,
                morphs_at: texels.start + part.morphs_at as u32,
                influences_at: pooled.influences_at(),
                second_uvs_at: pooled.second_uvs_at(),
            };
        }
        self.pose(visit, entity, model, &[], &[]);
    }

    /// A palette or weights that do not fit the model, as for a frame of a reload, give way to those at rest.
    fn pose(&mut self, visit: Visit<'_>, entity: Entity, model: &Model, palette: &[Rows], weights: &[f32]) {
        let index = entity.index() as usize;
        let Some(Instance { rig: Some(rig), texels, .. }) = &self.instances[index] else { return };
        let (Tables { objects, pool, poses, .. }, morphs) = (&mut self.tables, rig.model.skeleton.morphs());
        let palette = if palette.len() == rig.rest.len() { palette } else { &rig.rest };
        let texels = poses.write_all(texels.start as usize..texels.end as usize);
        texels[..rig.joint_texels].copy_from_slice(&palette.as_flattened()[..rig.joint_texels]);

        self.weights.clear();
        self.weights.extend(morphs.iter().enumerate().map(|(at, morph)| {
            let animated = weights.get(at).filter(|_| weights.len() == morphs.len());
            *model.morphs.get(&morph.name).or(animated).unwrap_or(&morph.weight)
        }));
        for (part, object) in rig.parts.iter().zip(self.objects[index].start as usize..) {
            if let Some(pooled) = pool.get(part.mesh).filter(|_| part.deformation.is_morphed) {
                let targets =
                    self.weights[part.morphs.clone()].iter().enumerate().filter(|it| it.1.is_normal());
                let list = targets.map(|(target, weight)| [weight.to_bits(), pooled.morph_at(target), 0, 0]);
                for (texel, entry) in texels[part.morphs_at..].iter_mut().zip(list.chain([[0; 4]])) {
                    *texel = bytemuck::cast(entry);
                }
            }
            let [x, y, z] = palette[part.bindings.start];
            let linear = Mat3::from_cols(x.truncate(), y.truncate(), z.truncate()).transpose();
            let (local, is_mirrored) =
                (Affine::from_linear(linear, [x.w, y.w, z.w].into()), linear.determinant() < 0.0);
            if part.deformation.is_skinned {
                objects.set_shape(object, None, rig.posed_sphere(part, palette), is_mirrored);
            } else if [x, y, z] == [Vec4::X, Vec4::Y, Vec4::Z] {
                objects.set_shape(object, None, part.sphere, false);
            } else {
                let sphere = local
                    .transform_point(part.sphere.truncate())
                    .extend(part.sphere.w * most_stretch(&linear));
                objects.set_shape(object, Some(local), sphere, is_mirrored);
            }
        }
        place(objects, &self.objects[index], visit.world.poses(), entity, visit.blend);
    }
}

#[inline(always)]
fn place(objects: &mut Objects, run: &Range<u32>, poses: &Poses, entity: Entity, blend: f32) {
    let run = run.start as usize..run.end as usize;
    if run.is_empty() {
        return;
    }
    let (position, turn_version) = (poses.position(entity, blend), poses.turn_version(entity));
    for object in run {
        objects.place(object, position, turn_version, || poses.blended(entity, blend));
    }
}
