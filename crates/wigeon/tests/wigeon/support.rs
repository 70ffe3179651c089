//! Apps to test, and a platform whose frames the test dictates.

use std::path::PathBuf;
use std::sync::Arc;

use wigeon::assets::{AssetPath, Memory};
use wigeon::platform::{Application, Display, Flow, Frame, Platform, WindowDesc};
use wigeon::prelude::*;
use wigeon::scene::{Files, Library};
use wigeon::{Backend, Error, Result, RunOptions};

pub(crate) fn app_with(content: &Memory, backend: Backend) -> App {
    let options = RunOptions { backend: Some(backend), size: Some([100, 100].into()), ..Default::default() };
    App::new(AppDesc { content: Some(Box::new(content.clone())), options, ..Default::default() }).unwrap()
}

pub(crate) fn app(backend: Backend) -> App {
    app_with(&Memory::new("nothing"), backend)
}

struct Sources<'a>(&'a [(&'a str, &'a str)]);

impl Files for Sources<'_> {
    fn read(&mut self, path: &AssetPath) -> Result<Vec<u8>> {
        let (_, entities) =
            self.0.iter().find(|(name, _)| *name == path.as_str()).ok_or(Error::new("no file"))?;
        Ok(format!("{{ \"format\": 1, \"entities\": [{entities}] }}").into())
    }

    fn resolve(&mut self, path: &AssetPath) -> Result<AssetPath> {
        Ok(path.clone())
    }
}

/// Cooks scenes, each given as its path and its entities, into `content`.
pub(crate) fn cook_scenes(app: &App, content: &Memory, scenes: &[(&str, &str)]) {
    for (name, _) in scenes {
        let path = name.parse().unwrap();
        let text = Sources(scenes).read(&path).unwrap();
        let (cooked, findings) = Library::new(app.world.registry(), Sources(scenes)).cook(name, &text);
        content.insert(path, cooked.unwrap_or_else(|| panic!("{findings:?}")));
    }
}

/// A visible frame that comes `milliseconds` after the last.
pub(crate) fn frame(milliseconds: f64) -> Frame {
    let elapsed = std::time::Duration::from_secs_f64(milliseconds / 1000.0);
    Frame { elapsed, size: [100, 100].into(), scale: 1.0, ..Default::default() }
}

/// A platform from outside the engine, as a console port would be.
pub(crate) struct Dictated(pub(crate) Vec<Frame>);

impl Platform for Dictated {
    fn display(&self) -> Option<Arc<dyn Display>> {
        None
    }

    fn data_folder(&self, _: &str) -> Option<PathBuf> {
        None
    }

    fn run(self: Box<Self>, window: &WindowDesc, application: &mut dyn Application) -> Result {
        application.start(None, window.size)?;
        let mut flows = self.0.into_iter().map(|mut frame| application.frame(&mut frame));
        let last = flows.find(|flow| matches!(flow, Err(_) | Ok(Flow::Exit)));
        application.stop();
        last.transpose().map(drop)
    }
}
