//! A world that is shown, but not played.

use wigeon_anim::Animation;
use wigeon_assets::Assets;
use wigeon_assets::kinds::{GameSettings, UiScaling};
use wigeon_core::math::{Rect, UVec2, Vec2};
use wigeon_core::{Entity, Error};
use wigeon_particles::{Effects, Particles};
use wigeon_render::Renderer;
use wigeon_scene::World;
use wigeon_text::Locale;
use wigeon_ui::{Drawings, Ui};

use crate::simulation::animation::settle;

/// Makes a world look as its first frame would: animations in their first poses, and widgets laid out.
pub struct Still {
    assets: Assets,
    animation: Animation,
    effects: Effects,
    ui: Ui,
    locale: Locale,
    screen: Vec2,
}

impl Still {
    /// Give each world its own.
    pub fn new(settings: &GameSettings, assets: &Assets) -> Self {
        let (animation, effects, mut ui) = <(_, _, Ui)>::default();
        let mut in_units = settings.ui.clone();
        in_units.scaling = UiScaling::Display;
        ui.configure(&in_units, assets);
        let screen = UVec2::from(settings.ui.reference_size).as_vec2();
        Self {
            assets: assets.clone(),
            animation,
            effects,
            ui,
            locale: Locale::new(&settings.text, assets),
            screen,
        }
    }

    /// Follows the changes to `world`, and gives the mistakes in it that are new.
    pub fn settle(&mut self, world: &mut World) -> Vec<Error> {
        let errors = settle(&mut self.animation, world, &self.assets);
        world.update_poses();
        self.ui.lay_out(world, &self.assets, &self.locale, self.screen, 1.0);
        errors
    }

    /// Lets particles fly for `seconds`, or with `None` takes them away. Emitters that end start again.
    pub fn play_effects(&mut self, world: &mut World, seconds: Option<f32>) {
        let Some(seconds) = seconds else { return self.effects = Effects::default() };
        let mut before = Vec::new();
        for (entity, mut particles) in world.query::<(Entity, &mut Particles)>() {
            before.push((entity, particles.emitting, particles.despawn));
            particles.despawn = false;
        }
        world.begin_step();
        self.effects.step(world, seconds);
        for (entity, emitting, despawn) in before {
            if let Some(mut particles) = world.get_mut::<Particles>(entity) {
                (particles.emitting, particles.despawn) = (emitting, despawn);
            }
        }
    }

    /// Hands a renderer what is not in the world, for its next frame.
    pub fn show(&mut self, renderer: &mut Renderer, with_widgets: bool) {
        self.ui.paint(&self.assets, &self.locale);
        let none = Drawings::default();
        renderer.show_ui(if with_widgets { self.ui.drawings() } else { &none }, &self.locale);
        renderer.show_effects(&self.effects);
    }

    /// The size of the screen that widgets are laid out on, in their own units.
    pub fn screen(&self) -> Vec2 {
        self.screen
    }

    /// Where a widget is on that screen, unless it is hidden or pinned.
    pub fn widget_rect(&self, widget: Entity) -> Option<Rect> {
        self.ui.rect(widget)
    }

    /// The game's first language, in which texts are measured.
    pub fn locale(&self) -> &Locale {
        &self.locale
    }
}
