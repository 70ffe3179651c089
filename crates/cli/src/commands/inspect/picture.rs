//! Draws each kind of asset that can be seen.

use wigeon::{App, AppDesc, Picture, RunOptions};
use wigeon_assets::kinds::Texture;
use wigeon_assets::{Asset, Memory, Source, Vfs};
use wigeon_cook::processors::texture::Preview;
use wigeon_cook::{Cook, CookDesc, CookedFile, Project, cook_file};
use wigeon_core::{Error, Errors};
use wigeon_scene::Scene;
use wigeon_text::Font;

use super::Inspect;
use crate::Tools;
use crate::cooking::cook_with_progress;

impl Inspect {
    pub(super) fn draw(&self, file: &CookedFile, tools: &Tools) -> Result<Picture, Errors> {
        match file.cooked.kind {
            Texture::KIND => {
                let Preview { size, pixels } = Preview::of(&file.cooked.decode()?);
                Ok(Picture { width: size.x, height: size.y, rgba: pixels })
            }
            Font::KIND => {
                let specimen = wigeon_text::Picture::specimen(&file.cooked.decode()?);
                let black_on_white = specimen.coverage.iter().flat_map(|&ink| [!ink, !ink, !ink, 255]);
                Ok(Picture { width: specimen.width, height: specimen.height, rgba: black_on_white.collect() })
            }
            Scene::KIND => self.draw_scene(file, tools),
            other => Err(Error::new(format!("{other} assets have no picture"))
                .with_fix("leave out `--png`")
                .into()),
        }
    }

    /// The scene before its first step, so no game code runs.
    fn draw_scene(&self, file: &CookedFile, tools: &Tools) -> Result<Picture, Errors> {
        let scene = Some(file.path.to_string());
        let options = RunOptions { scene, headless: true, frames: Some(0), ..RunOptions::default() };
        let content = Some(self.surroundings(file, tools)?);
        let mut app = App::new(AppDesc { content, options, ..AppDesc::default() })?;
        let alone = Memory::new("the inspected file");
        alone.insert(file.path.clone(), file.cooked.clone());
        app.assets.vfs().mount(alone, Vfs::GAME);
        (tools.register)(&mut app);
        let platform = Box::new(app.headless());
        Ok(app.play_on(platform, true)?.picture.ok_or_else(|| Error::new("nothing was drawn"))?)
    }

    /// The scene's project or, if it has none, those files beside it that it names.
    fn surroundings(&self, file: &CookedFile, tools: &Tools) -> Result<Box<dyn Source>, Errors> {
        if let Some(project) = Project::find(&self.file)? {
            let desc = CookDesc { target: self.target.clone(), ..CookDesc::default() };
            let mut cook = Cook::new(project, &tools.processors, desc);
            cook_with_progress(&mut cook)?;
            return Ok(Box::new(cook.assets()));
        }
        let beside = Memory::new("the scene's folder");
        for path in file.cooked.decode::<Scene>()?.assets() {
            match cook_file(self.file.with_file_name(path.as_str()), &tools.processors, &self.target) {
                Ok(asset) => beside.insert(path.clone(), asset.cooked),
                Err(errors) => log::warn!("{errors}"),
            }
        }
        Ok(Box::new(beside))
    }
}
