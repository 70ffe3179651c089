//! A game in Rust, written against the first release. It adds to the Ferry project.

use std::process::ExitCode;

use wigeon::assets::{Asset, AssetKind, Bytes, Cooked, LoadContext, layout};
use wigeon::math::ivec2;
use wigeon::physics::PhysicsEvent;
use wigeon::prelude::*;
use wigeon::render::View;
use wigeon::scene::api::Host;
use wigeon::ui::{Label, Menu};
use wigeon::{Result, data};
use wigeon_cli::cook::{Context, NoSettings, Processor};

/// What the game has seen happen.
#[derive(Clone, Default, Debug, PartialEq, Reflect)]
pub(super) struct Logbook {
    #[reflect(replicate)]
    pub(super) hails: u32,
    #[reflect(unit = "m")]
    pub(super) tide: f32,
    pub(super) has_anchored: bool,
    pub(super) sees_land: bool,
}

#[derive(Default, Reflect)]
struct Hail {}

impl RemoteCall for Hail {
    const RULE: CallRule = CallRule::to(CallTarget::Server);
}

struct Tides(layout::Array<f32>);

impl Asset for Tides {
    const KIND: AssetKind = AssetKind::new("tides");
    const VERSION: u32 = 1;

    fn decode(bytes: Bytes, _: &mut LoadContext) -> Result<Self> {
        layout::Reader::new(bytes).array().map(Self)
    }
}

struct TideTable;

impl Processor for TideTable {
    type Settings = NoSettings;
    const NAME: &'static str = "tides";
    const VERSION: u32 = 1;

    fn endings(&self) -> &[&str] {
        &["tides"]
    }

    fn cook(&self, _: &NoSettings, context: &mut Context) -> Result<Cooked> {
        Ok(cook_tides(&data::decode_text(context.source())?))
    }
}

pub(super) fn cook_tides(table: &str) -> Cooked {
    let heights: Vec<f32> = table.split_whitespace().filter_map(|word| word.parse().ok()).collect();
    let mut out = layout::Writer::new();
    out.array(&heights);
    Cooked::new::<Tides>(out.finish())
}

/// The `main` of the player, and that of the tools.
const _: [fn() -> ExitCode; 2] =
    [|| wigeon::play(register), || wigeon_cli::Tools::new().game(register).processor(TideTable).main()];

pub(super) fn register(app: &mut App) {
    app.world.register::<Logbook>();
    app.api.function("entity.draught(self)", "How deep it lies.", |host: &mut Host, entity: Entity| {
        Ok(-host.world()?.local_position(entity).unwrap_or_default().y)
    });
    app.on_start(start).on_player_joined(board).on_step(keep_log).on_draw(mark_ferry);
    app.on_call(|tick, boat, _: Hail| _ = tick.world.get_mut::<Logbook>(boat).map(|mut log| log.hails += 1));
}

fn start(tick: &mut Tick) -> Result {
    tick.world.spawn((
        Transform::from_xyz(-3.5, tick.rng.range(-1.0..-0.5), 0.0),
        Sprite { size: Vec2::ONE, ..Sprite::new(tick.assets.load("art/boat.svg")?) },
        RigidBody2d::new(BodyKind::Dynamic),
        Collider2d::new(Shape2d::Circle { radius: 0.25 }),
    ));
    let menu = tick.world.spawn((Menu::default(),));
    let sign = tick.world.spawn((Label { text: "All aboard".into(), ..Label::default() },));
    tick.world.set_parent_keeping_local(sign, Some(menu))?;
    tick.audio.play(AudioSource::new(tick.assets.load("bell.wav")?));
    let prefab = tick.assets.load("crate.scene.json")?;
    tick.world.spawn_prefab(tick.assets, &prefab, Transform::default())?;
    tick.storage.set("launched", true)
}

fn board(tick: &mut Tick, player: PlayerId) -> Result {
    let tides: Handle<Tides> = tick.assets.load("river.tides")?;
    let tide = tick.assets.get(&tides).map_or(0.0, |tides| tides.0.iter().sum());
    let boat = tick.world.spawn((Networked::owned_by(player), Logbook { tide, ..Logbook::default() }));
    tick.world.set_name(boat, "Dinghy");
    Ok(())
}

fn keep_log(tick: &mut Tick) -> Result {
    let (Some(dinghy), Some(bank)) = (tick.world.find("Dinghy"), tick.world.find_id("bank")) else {
        return Ok(());
    };
    let sees_land = Tiles::of(tick.world, tick.assets, bank)?.is_solid(ivec2(0, 0));
    let touches = tick.physics2d.events().iter().any(|event| matches!(event, PhysicsEvent::ContactEnter(_)));
    for mut log in tick.world.query::<&mut Logbook>() {
        log.has_anchored |= touches;
        log.sees_land = sees_land;
    }
    if tick.input.pressed(Key::H) { tick.call(dinghy, &Hail {}) } else { Ok(()) }
}

fn mark_ferry(draw: &mut Draw) {
    if let (Some(ferry), Some(view)) = (draw.world.find("Ferry"), View::main(draw.world, draw.size))
        && let Some(pixel) = view.to_screen(draw.world.poses().position(ferry, draw.blend))
    {
        draw.canvas.screen().circle(pixel, 4.0, Color::WHITE);
    }
}
