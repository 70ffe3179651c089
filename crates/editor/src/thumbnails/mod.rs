//! Small pictures of assets, made when they first come into sight.

mod flat;
mod studio;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::mpsc::{Receiver, Sender, channel};

use egui::{Color32, Rect, TextureHandle, Ui, Vec2, pos2};
use foldhash::HashMap;
use wigeon::assets::AssetPath;

pub(crate) use self::studio::Studio;
use crate::graphics::{Film, Graphics};
use crate::project::{AssetInfo, OpenProject};

/// Past this many, those that have been out of sight the longest are dropped.
const MOST_KEPT: usize = 1000;
/// Few, so that after a scroll the thread is soon at what is in sight now.
const MOST_UNDER_WAY: usize = 4;

/// The longest side, in pixels.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Size {
    Small = 128,
    Large = 2048,
}

type Key = (AssetPath, Size);

pub(crate) enum Picture {
    /// With the size of what it was made from.
    Flat(TextureHandle, Vec2),
    Shot(Box<Film>),
}

impl Picture {
    /// As large as fits in `room`. `region` is a part of it, in the pixels of what it was made from.
    pub(crate) fn paint(&self, ui: &Ui, room: Rect, region: Option<Rect>, has_checks: bool) {
        let (texture, size) = match self {
            Self::Shot(film) => return film.paint(ui.painter(), room),
            Self::Flat(texture, size) => (texture, *size),
        };
        let region = region.unwrap_or(Rect::from_min_size(pos2(0.0, 0.0), size));
        let rect =
            Rect::from_center_size(room.center(), region.size() * (room.size() / region.size()).min_elem());
        if has_checks {
            paint_checks(ui, rect);
        }
        let uv = Rect::from_min_max(
            (region.min.to_vec2() / size).to_pos2(),
            (region.max.to_vec2() / size).to_pos2(),
        );
        ui.painter().image(texture.id(), rect, uv, Color32::WHITE);
    }
}

fn paint_checks(ui: &Ui, rect: Rect) {
    const SIDE: f32 = 10.0;
    let (painter, count) = (ui.painter().with_clip_rect(rect), (rect.size() / SIDE).ceil());
    for (x, y) in (0..count.y as u32).flat_map(|y| (y % 2..count.x as u32).step_by(2).map(move |x| (x, y))) {
        let corner = rect.min + Vec2::new(x as f32, y as f32) * SIDE;
        painter.rect_filled(Rect::from_min_size(corner, Vec2::splat(SIDE)), 0, crate::theme::PANEL);
    }
}

#[derive(Default)]
struct Kept {
    /// The old one is shown until the new is there.
    picture: Option<Rc<Picture>>,
    /// What it has been or is being made for.
    made_for: Option<u64>,
    last_seen: u64,
}

pub(crate) struct Thumbnails {
    ctx: egui::Context,
    kept: RefCell<HashMap<Key, Kept>>,
    /// Those that were missed in this frame.
    wanted: RefCell<Vec<(AssetInfo, Size)>>,
    jobs: Sender<Key>,
    done: Receiver<(Key, Option<flat::Image>)>,
    under_way: usize,
    studio: Option<Studio>,
    sitter: Option<AssetInfo>,
    /// The revision of the project's index.
    listing: u64,
}

impl Thumbnails {
    pub(crate) fn new(ctx: &egui::Context, project: &OpenProject) -> Self {
        let ((jobs, inbox), (outbox, done), cooked) = (channel::<Key>(), channel(), project.cooked.clone());
        std::thread::spawn(move || {
            wigeon_platform::yield_to_frames();
            inbox
                .iter()
                .try_for_each(|key| outbox.send((key.clone(), flat::make(&cooked, &key.0, key.1 as usize))))
        });
        let (kept, wanted) = Default::default();
        Self {
            ctx: ctx.clone(),
            kept,
            wanted,
            jobs,
            done,
            under_way: 0,
            studio: None,
            sitter: None,
            listing: 0,
        }
    }

    /// Returns whether there was a picture to paint.
    pub(crate) fn paint(&self, ui: &Ui, rect: Rect, info: &AssetInfo) -> bool {
        self.picture(info, Size::Small).inspect(|picture| picture.paint(ui, rect, None, false)).is_some()
    }

    pub(crate) fn picture(&self, info: &AssetInfo, size: Size) -> Option<Rc<Picture>> {
        if info.fingerprint == 0 || !is_flat(info) && !Studio::can_show(info) {
            return None;
        }
        let mut all = self.kept.borrow_mut();
        let kept = all.entry((info.path.clone(), size)).or_default();
        kept.last_seen = self.ctx.cumulative_frame_nr();
        if kept.made_for != Some(self.version(info)) && self.wanted.borrow().len() < MOST_UNDER_WAY * 4 {
            self.wanted.borrow_mut().push((info.clone(), size));
        }
        kept.picture.clone()
    }

    /// A prefab or a material looks different when a texture of its own does, so any cook renews those.
    fn version(&self, info: &AssetInfo) -> u64 {
        if is_flat(info) { info.fingerprint } else { info.fingerprint.wrapping_add(self.listing) }
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.under_way > 0 || self.sitter.is_some() || !self.wanted.borrow().is_empty()
    }

    /// Takes in what is finished and starts on what the last frame missed. It draws at most one.
    pub(crate) fn update(&mut self, project: &OpenProject, graphics: &Graphics) {
        self.listing = project.index.revision;
        for (key, image) in self.done.try_iter() {
            self.under_way -= 1;
            self.kept.borrow_mut().entry(key).or_default().picture =
                image.map(|image| Rc::new(image.upload(&self.ctx)));
        }
        for (info, size) in self.wanted.take() {
            let (key, version) = ((info.path.clone(), size), Some(self.version(&info)));
            let kept = self.kept.get_mut().entry(key.clone()).or_default();
            if kept.made_for == version {
                continue;
            } else if is_flat(&info) && self.under_way < MOST_UNDER_WAY {
                kept.made_for = version;
                self.under_way += usize::from(self.jobs.send(key).is_ok());
            } else if !is_flat(&info) && self.sitter.is_none() {
                (kept.made_for, self.sitter) = (version, Some(info));
            }
        }
        self.shoot(project, graphics);

        let (now, kept) = (self.ctx.cumulative_frame_nr(), self.kept.get_mut());
        if kept.len() > MOST_KEPT {
            let mut ages: Vec<_> = kept.values().map(|it| it.last_seen).collect();
            let middle = *ages.select_nth_unstable(MOST_KEPT / 2).1;
            kept.retain(|_, it| it.last_seen > middle || it.last_seen + 2 > now);
        }
        if self.under_way == 0 && self.ctx.cumulative_frame_nr().is_multiple_of(64) {
            kept.retain(|(_, size), it| *size == Size::Small || it.last_seen + 2 > now);
        }
    }

    fn shoot(&mut self, project: &OpenProject, graphics: &Graphics) {
        let Some(info) = self.sitter.take() else { return };
        if self.studio.is_none() {
            self.studio = Studio::new(project, graphics).inspect_err(wigeon::Error::warn_once).ok();
        }
        let Some(studio) = &mut self.studio else { return };
        studio.show(&info);
        if project.assets.pending_count() > 0 {
            return self.sitter = Some(info);
        }
        let film = graphics.film([Size::Small as u32; 2]).ok().filter(|_| studio.arrange(Vec2::ZERO, None));
        film.iter().for_each(|film| studio.shoot(film, true));
        self.kept.get_mut().entry((info.path, Size::Small)).or_default().picture =
            film.map(|it| Rc::new(Picture::Shot(Box::new(it))));
        studio.clear();
    }
}

fn is_flat(info: &AssetInfo) -> bool {
    matches!(info.kind, "texture" | "font")
}
