//! Many small moving sprites, beside Bevy and macroquad.

mod game;

use std::path::Path;
use std::process::Command;

use wigeon_core::Result;

pub(crate) use self::game::Game;
use crate::frames::{BEVY, Run, build_peer};
use crate::table::{Figure, Table, Target};

const SPRITES: usize = 100_000;

pub(crate) fn measure(table: &mut Table) -> Result {
    let ours = |backend, work, sprites, frames| Run::of_wigeon("sprite-game", backend, work, sprites, frames);
    let theirs = |backend, work, frames| Run::of_bevy(backend, work, SPRITES, frames);

    for depth in ["grouped", "random"] {
        let work = format!("100,000 moving sprites, {depth} depth");
        let (peer, wigeon) = (theirs("null", depth, 30)?, ours("null", depth, SPRITES, 300)?);
        table.add(&format!("{work}, `null`"), wigeon.frame, BEVY, peer.frame, Target::TimesBetter(15.0));
        table.add(
            "The same, peak memory",
            wigeon.memory,
            BEVY,
            peer.memory,
            Target::Under(Figure::Bytes(100e6)),
        );

        let (wigeon, peer) = (ours("vulkan", depth, SPRITES, 20)?, theirs("vulkan", depth, 10)?);
        wigeon.check_draws_as_much_as(&peer, BEVY)?;
        table.add(&format!("{work}, Vulkan"), wigeon.frame, BEVY, peer.frame, Target::TimesBetter(1.0));
    }

    let peer = Run::of(with_display(&build_peer("macroquad")?).args([&SPRITES.to_string(), "20"]))?;
    ours("gl", "grouped", SPRITES, 1)?.check_draws_as_much_as(&peer, "macroquad")?;
    let moving = ours("null", "grouped", SPRITES, 300)?;
    let recording = "macroquad 0.4.16, recording calls only";
    table.add("100,000 moving sprites, `null`", moving.frame, recording, peer.frame, Target::None);

    let baseline = "100,000 moving in Wigeon";
    let moving = ours("null", "random", SPRITES, 300)?;
    let still = ours("null", "still", SPRITES, 300)?;
    table.add("100,000 still sprites, `null`", still.frame, baseline, moving.frame, Target::AtMost(0.1));
    let million = ours("null", "random", 10 * SPRITES, 30)?;
    table.add(
        "1,000,000 moving sprites, `null`",
        million.frame,
        baseline,
        moving.frame,
        Target::AtMost(12.0),
    );
    let limit = Target::Under(Figure::Bytes(400e6));
    table.add("The same, peak memory", million.memory, baseline, moving.memory, limit);
    Ok(())
}

fn with_display(program: &Path) -> Command {
    if std::env::var_os("DISPLAY").is_some() || std::env::consts::OS != "linux" {
        return Command::new(program);
    }
    let mut command = Command::new("xvfb-run");
    command.args(["--auto-servernum", "--server-args=-screen 0 1280x720x24"]).arg(program);
    command
}
