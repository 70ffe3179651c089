//! What widgets cost while nothing changes, and the draw calls of a full menu.

use std::cell::Cell;
use std::rc::Rc;

use wigeon::assets::Memory;
use wigeon::prelude::*;
use wigeon::scene::Component;
use wigeon::{Backend, Result, Stats};
use wigeon_ui::{
    Button, Dropdown, Image, Label, Layout, Menu, Panel, ProgressBar, ScrollList, Slider, TextField, Toggle,
    UiStats,
};

use crate::frames;
use crate::table::{Figure, Table, Target};
use crate::work::WARM_UP_FRAMES;

const FRAMES: usize = 1000;
const KINDS: usize = 8;

pub(crate) fn measure(table: &mut Table) -> Result {
    let ((_, menu), (work, crowd)) = (play(KINDS, 1)?, play(2000, 40)?);
    let [few, many] = [&menu, &crowd].map(|stats| Figure::Seconds(stats.frame_ms / 1e3));
    table.add("A frame of 2,000 unchanged widgets, `null`", many, "8 of them", few, Target::None);
    table.add_count("Their layouts and shapings in 1,000 frames", work, 0);
    table.add_count("Draw calls of a menu with every kind of widget", menu.draw_calls.into(), 3);
    Ok(())
}

/// The layouts and shapings after the warm-up, and the run's figures.
fn play(widgets: usize, columns: u16) -> Result<(u64, Stats)> {
    let mut app = frames::game(Backend::Null, FRAMES, Memory::new("the benchmark"))?;
    let icon = app.assets.add(Texture::from_rgba8(16, 16, vec![255; 16 * 16 * 4])?);
    let world = &mut app.world;
    let menu = world.spawn((Menu::default(),));
    let panel = add(world, menu, Panel::default())?;
    let list = add(world, panel, ScrollList::default())?;
    world.insert(list, Layout { columns, ..Layout::default() })?;
    for number in 0..widgets {
        let text = number.to_string();
        match number % KINDS {
            0 => add(world, list, Label { text, ..Label::default() }),
            1 => add(world, list, Button { text, ..Button::default() }),
            2 => add(world, list, Toggle { text, ..Toggle::default() }),
            3 => add(world, list, Slider { text, ..Slider::default() }),
            4 => add(world, list, ProgressBar { text, value: 0.5, ..ProgressBar::default() }),
            5 => add(world, list, TextField { value: text, ..TextField::default() }),
            6 => add(world, list, Dropdown { options: vec![text], ..Dropdown::default() }),
            _ => add(world, list, Image { texture: icon.clone(), ..Image::default() }),
        }?;
    }

    let work = Rc::new(Cell::new(0));
    let (counted, mut step, mut before) = (work.clone(), 0, 0);
    app.on_step(move |tick| {
        let UiStats { layouts, shapings, .. } = tick.ui.stats();
        step += 1;
        if step <= WARM_UP_FRAMES {
            before = layouts + shapings;
        }
        counted.set(layouts + shapings - before);
    });
    let platform = Box::new(app.headless());
    let finished = app.play_on(platform, false)?;
    finished.outcome()?;
    assert!(finished.stats.triangles > 2 * KINDS as u64, "the widgets were not drawn");
    Ok((work.get(), finished.stats))
}

fn add(world: &mut World, parent: Entity, widget: impl Component) -> Result<Entity> {
    let entity = world.spawn((widget,));
    world.set_parent_keeping_local(entity, Some(parent))?;
    Ok(entity)
}
