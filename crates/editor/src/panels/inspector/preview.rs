//! An asset as the game will have it: a picture, a model to turn, or an animation to play.

use egui::{Rect, Sense, Ui, pos2, vec2};
use lucide_icons::Icon;
use wigeon::anim::SpriteSheet;
use wigeon::assets::{Asset, AssetPath, Handle};
use wigeon::model::ModelAsset;
use wigeon_assets::kinds::{Sound, Texture};
use wigeon_audio::{Audio, AudioOutput};

use super::asset::size;
use crate::Workspace;
use crate::form::{Form, drop_down};
use crate::graphics::Film;
use crate::project::AssetInfo;
use crate::theme::{self, ROW};
use crate::thumbnails::{Size, Studio};
use crate::widgets::{self, Number};

const HEIGHT: f32 = 220.0;

#[derive(Default)]
pub(super) struct AssetPreview {
    studio: Option<Studio>,
    film: Option<Film>,
    /// How far it has been dragged round, in radians.
    turn: egui::Vec2,
    player: Player,
    /// While a sound plays.
    speakers: Option<(Audio, AudioOutput)>,
    /// What is shown stays loaded for as long as these do.
    held: Vec<wigeon::assets::AnyHandle>,
}

/// Where an animation is.
#[derive(Default)]
struct Player {
    chosen: usize,
    seconds: f32,
    is_playing: bool,
}

impl AssetPreview {
    pub(super) fn ui(&mut self, ui: &mut Ui, info: &AssetInfo, workspace: &Workspace) {
        let sheet = info.part_of_kind("sprite_sheet").or((info.kind == "sprite_sheet").then_some(&info.path));
        match (info.kind, sheet) {
            _ if info.fingerprint == 0 => {}
            (_, Some(sheet)) => self.sheet(ui, sheet, workspace),
            ("texture" | "font", _) => {
                let rect = stage(ui);
                workspace
                    .thumbnails
                    .picture(info, Size::Large)
                    .inspect(|it| it.paint(ui, rect.shrink(8.0), None, true));
                if let Some(texture) =
                    (info.kind == "texture").then(|| self.load::<Texture>(&info.path, workspace)).flatten()
                {
                    let (desc, pixels) = (texture.desc(), texture.stored_size());
                    Form::fact(ui, "Pixels", &format!("{} × {}", pixels.x, pixels.y));
                    Form::fact(
                        ui,
                        "Cooked as",
                        &format!("{:?}, {}", desc.format, size(texture.bytes().len() as u64)),
                    );
                }
            }
            ("audio", _) => {
                if let Some(sound) = self.load::<Sound>(&info.path, workspace) {
                    self.listen(ui, &info.path, workspace);
                    Form::fact(ui, "Length", &format!("{:.2} s", sound.seconds()));
                    Form::fact(
                        ui,
                        "Format",
                        &format!(
                            "{} Hz, {}",
                            sound.sample_rate,
                            if sound.channels == 1 { "mono" } else { "stereo" }
                        ),
                    );
                }
            }
            _ if Studio::can_show(info) => self.in_studio(ui, info, workspace),
            _ => {}
        }
    }

    fn load<T: Asset>(&mut self, path: &AssetPath, workspace: &Workspace) -> Option<std::sync::Arc<T>> {
        let handle: Handle<T> = workspace.project.assets.request(path);
        if !self.held.contains(&handle) {
            self.held.push(handle.clone().into());
        }
        workspace.project.assets.get(&handle)
    }

    fn listen(&mut self, ui: &mut Ui, path: &AssetPath, workspace: &Workspace) {
        let assets = &workspace.project.assets;
        let (icon, name) = if self.speakers.is_some() {
            (Icon::Square, "Stop the sound")
        } else {
            (Icon::Play, "Play the sound")
        };
        if widgets::button(ui, icon, name).clicked() && self.speakers.take().is_none() {
            let mut audio = Audio::default();
            workspace.checked(audio.configure(&workspace.project.settings.audio));
            audio.play(assets.request::<Sound>(path));
            self.speakers = Some((audio, AudioOutput::open(())));
        }
        if let Some((audio, output)) = &mut self.speakers {
            let seconds = ui.input(|input| input.stable_dt.min(0.1));
            audio.step(&mut wigeon::scene::World::new(), assets, Default::default(), seconds);
            output.follow(audio, assets);
            ui.ctx().request_repaint();
        }
        self.speakers.take_if(|(audio, _)| audio.voices().is_empty());
    }

    fn in_studio(&mut self, ui: &mut Ui, info: &AssetInfo, workspace: &Workspace) {
        let (rect, assets) = (stage(ui), &workspace.project.assets);
        let dragged = ui.interact(rect, ui.make_persistent_id("studio"), Sense::DRAG).drag_delta();
        self.turn += dragged * 0.01;
        let model = (info.kind == "model").then(|| self.load::<ModelAsset>(&info.path, workspace)).flatten();
        let clips = model.iter().flat_map(|model| &model.clips);
        let clips: Vec<_> = clips
            .map(|(name, clip)| (name.clone(), assets.get(clip).map_or(0.0, |it| it.seconds())))
            .collect();
        let pose = self.player.ui(ui, &clips).map(|(at, seconds)| (clips[at].0.as_str(), seconds));

        // At least twice the size, which smooths its edges.
        let pixels = (rect.size() * ui.pixels_per_point().max(2.0)).round();
        let pixels = [pixels.x as u32, pixels.y as u32].map(|side| side.max(1));
        let is_new = self.film.as_ref().is_none_or(|film| film.size() != pixels);
        if is_new {
            self.film = workspace.checked(workspace.graphics.film(pixels));
        }
        if self.studio.is_none() {
            self.studio = workspace.checked(Studio::new(&workspace.project, &workspace.graphics));
        }
        if let (Some(studio), Some(film)) = (&mut self.studio, &self.film) {
            studio.show(info);
            studio.arrange(self.turn, pose);
            studio.shoot(film, is_new);
            film.paint(ui.painter(), rect);
        }
    }

    fn sheet(&mut self, ui: &mut Ui, path: &AssetPath, workspace: &Workspace) {
        let (rect, Some(sheet)) = (stage(ui), self.load::<SpriteSheet>(path, workspace)) else { return };
        let timed = |frame: u32, seconds: Option<f32>| {
            sheet.frames.get(frame as usize).map(|it| (it.region, seconds.unwrap_or(it.seconds)))
        };
        let tags = sheet.tags.iter().map(|tag| {
            (tag.name.clone(), tag.frames.iter().filter_map(|&it| timed(it, tag.seconds)).collect())
        });
        let all = (
            "All frames".to_owned(),
            (0..sheet.frames.len() as u32).filter_map(|it| timed(it, None)).collect(),
        );
        let cycles: Vec<(String, Vec<_>)> = tags.chain([all]).collect();
        let lengths: Vec<_> =
            cycles.iter().map(|(name, frames)| (name.clone(), frames.iter().map(|it| it.1).sum())).collect();
        let Some((at, mut left)) = self.player.ui(ui, &lengths) else { return };
        let present = cycles[at].1.iter().find(|(_, seconds)| {
            left -= seconds;
            left < 0.0
        });
        let Some(&(region, _)) = present.or(cycles[at].1.last()) else { return };
        let region = Rect::from_min_max(pos2(region.min.x, region.min.y), pos2(region.max.x, region.max.y));
        let picture = sheet.texture.path().and_then(|path| {
            let file = workspace.project.index.get(path)?;
            workspace
                .thumbnails
                .picture(&AssetInfo { path: path.clone(), kind: "texture", ..file.clone() }, Size::Large)
        });
        picture.inspect(|picture| picture.paint(ui, rect.shrink(16.0), Some(region), true));
        Form::fact(ui, "Frames", &cycles[at].1.len().to_string());
    }
}

impl Player {
    /// Takes each animation's name and length. Returns which one to show, and how far into it.
    fn ui(&mut self, ui: &mut Ui, animations: &[(String, f32)]) -> Option<(usize, f32)> {
        self.chosen = self.chosen.min(animations.len().checked_sub(1)?);
        ui.horizontal(|ui| {
            let (icon, name) = if self.is_playing {
                (Icon::Pause, "Pause the animation")
            } else {
                (Icon::Play, "Play the animation")
            };
            self.is_playing ^= widgets::icon_button(ui, icon, name).clicked();
            let (id, rect) = ui.allocate_space(vec2(ui.available_width() * 0.55, ROW));
            let names = animations.iter().map(|it| (it.0.clone(), ""));
            if let Some(at) = drop_down(ui, id, rect, "Animation", &animations[self.chosen].0, names) {
                (self.chosen, self.seconds) = (at, 0.0);
            }
            let length = animations[self.chosen].1;
            let (id, rect) = ui.allocate_space(vec2(ui.available_width(), ROW));
            let time =
                Number::new(id, "Time in the animation", (f64::from(self.seconds) * 100.0).round() / 100.0);
            if let Some(seconds) = (Number { range: 0.0..=length.into(), unit: "s", ..time }).show(ui, rect) {
                (self.seconds, self.is_playing) = (seconds as f32, false);
            }
            if self.is_playing && length > 0.0 {
                self.seconds = (self.seconds + ui.input(|input| input.stable_dt.min(0.1))) % length;
                ui.ctx().request_repaint();
            }
        });
        Some((self.chosen, self.seconds))
    }
}

fn stage(ui: &mut Ui) -> Rect {
    ui.add_space(4.0);
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), HEIGHT));
    ui.painter().rect_filled(rect, theme::RADIUS, theme::WELL);
    ui.add_space(2.0);
    rect
}
