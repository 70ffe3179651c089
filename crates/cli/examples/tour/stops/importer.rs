//! A file format of the game's own: the asset, and the processor that cooks it.
//!
//! In a game the processor belongs to the tools: `Tools::new().game(register).processor(DotsProcessor)`.

use wigeon::Result;
use wigeon::assets::{Asset, AssetKind, Bytes, Cooked, LoadContext, layout};
use wigeon::prelude::*;
use wigeon_cli::cook::{Context, Processor};

struct Dots(layout::Array<[f32; 2]>);

impl Asset for Dots {
    const KIND: AssetKind = AssetKind::new("dots");
    const VERSION: u32 = 1;

    fn decode(bytes: Bytes, _: &mut LoadContext) -> Result<Self> {
        layout::Reader::new(bytes).array().map(Self)
    }
}

/// Cooks a text file in which each `#` is a dot.
pub(crate) struct DotsProcessor;

#[derive(Default, Reflect)]
pub(crate) struct DotsSettings {
    /// From one dot to the next. Default: 1.
    #[reflect(positive, unit = "m")]
    spacing: Option<f32>,
}

impl Processor for DotsProcessor {
    type Settings = DotsSettings;
    const NAME: &'static str = "dots";
    const VERSION: u32 = 1;

    fn endings(&self) -> &[&str] {
        &["dots"]
    }

    fn cook(&self, settings: &DotsSettings, context: &mut Context) -> Result<Cooked> {
        let (spacing, mut dots) = (settings.spacing.unwrap_or(1.0), Vec::new());
        for (y, row) in wigeon::data::decode_text(context.source())?.lines().enumerate() {
            dots.extend(row.match_indices('#').map(|(x, _)| [x as f32 * spacing, y as f32 * -spacing]));
        }
        let mut out = layout::Writer::new();
        out.array(&dots);
        Ok(Cooked::new::<Dots>(out.finish()))
    }
}

pub(crate) fn register(app: &mut App) {
    app.on_start(|tick| -> Result {
        tick.world.spawn((Transform::from_xyz(3.2, -2.4, 0.0), Camera::orthographic(10.0)));
        let heart: Handle<Dots> = tick.assets.load("heart.dots")?;
        for &[x, y] in tick.assets.get(&heart).iter().flat_map(|dots| dots.0.iter()) {
            let dot = Circle { radius: 0.35, color: Color::hex(0xff6070), ..Circle::default() };
            tick.world.spawn((Transform::from_xyz(x, y, 0.0), dot));
        }
        Ok(())
    });
}
