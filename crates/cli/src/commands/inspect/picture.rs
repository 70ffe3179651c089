//! Draws each kind of asset that can be seen.

use std::collections::BTreeSet;

use wigeon::{App, AppDesc, Picture, RunOptions};
use wigeon_anim::SpriteSheet;
use wigeon_assets::kinds::Texture;
use wigeon_assets::{Asset, AssetPath, Memory, Source, Vfs};
use wigeon_cook::processors::texture::Preview;
use wigeon_cook::{Cook, CookDesc, CookedFile, Project, cook_file};
use wigeon_core::data::to_json_line;
use wigeon_core::math::UVec2;
use wigeon_core::{Error, Errors, Result};
use wigeon_model::ModelAsset;
use wigeon_scene::{Files, Library, Scene};
use wigeon_text::Font;
use wigeon_tiles::MapAsset;

use super::model::{Inspected, pictures_beside};
use super::{Inspect, map};
use crate::Tools;
use crate::cooking::cook_with_progress;

impl Inspect {
    pub(super) fn draw(&self, file: &CookedFile, tools: &Tools) -> Result<Picture, Errors> {
        match super::sheet::subject(file).kind {
            SpriteSheet::KIND => self.draw_sheet(file, tools),
            Texture::KIND => {
                let Preview { size, pixels } = Preview::of(&file.cooked.decode()?);
                Ok(Picture { width: size.x, height: size.y, rgba: pixels })
            }
            Font::KIND => {
                let specimen = wigeon_text::Picture::specimen(&file.cooked.decode()?);
                let black_on_white = specimen.coverage.iter().flat_map(|&ink| [!ink, !ink, !ink, 255]);
                Ok(Picture { width: specimen.width, height: specimen.height, rgba: black_on_white.collect() })
            }
            ModelAsset::KIND => self.draw_model(file, tools),
            MapAsset::KIND => {
                let surroundings = self.surroundings(file, map::assets_named(file)?, tools)?;
                Ok(map::draw(file, mountable(file), surroundings, tools)?)
            }
            Scene::KIND => self.draw_scene(file, tools),
            other => Err(Error::new(format!("{other} assets have no picture"))
                .with_fix("leave out `--png`")
                .into()),
        }
    }

    /// Through the renderer, in a scene that is made for it.
    fn draw_model(&self, file: &CookedFile, tools: &Tools) -> Result<Picture, Errors> {
        const SIDE: u32 = 512;
        let path = AssetPath::new(&format!("{}#portrait.scene.json", file.path))?;
        let text = to_json_line(&Inspected::new(file)?.portrait()?);
        let (cooked, findings) = Library::new(&tools.registry, AnyFile).cook(path.as_str(), text.as_bytes());
        let own = mountable(file);
        own.insert(
            path.clone(),
            cooked.ok_or_else(|| findings.into_iter().map(|it| it.error).collect::<Errors>())?,
        );
        let options = RunOptions {
            scene: Some(path.to_string()),
            size: Some(UVec2::splat(SIDE)),
            ..RunOptions::default()
        };
        self.first_frame(file, options, own, pictures_beside(file)?.into_iter().collect(), tools)
    }

    fn draw_scene(&self, file: &CookedFile, tools: &Tools) -> Result<Picture, Errors> {
        let options = RunOptions { scene: Some(file.path.to_string()), ..RunOptions::default() };
        self.first_frame(
            file,
            options,
            mountable(file),
            file.cooked.decode::<Scene>()?.assets().into(),
            tools,
        )
    }

    /// A scene before its first step, so no game code runs. `own` holds it, and names the assets `named`.
    fn first_frame(
        &self,
        file: &CookedFile,
        options: RunOptions,
        own: Memory,
        named: Vec<AssetPath>,
        tools: &Tools,
    ) -> Result<Picture, Errors> {
        let options = RunOptions { headless: true, frames: Some(0), ..options };
        let content = Some(self.surroundings(file, named, tools)?);
        let mut app = App::new(AppDesc { content, options, ..AppDesc::default() })?;
        app.assets.vfs().mount(own, Vfs::GAME);
        (tools.register)(&mut app);
        let platform = Box::new(app.headless());
        Ok(app.play_on(platform, true)?.picture.ok_or_else(|| Error::new("nothing was drawn"))?)
    }

    /// The file's project or, if it has none, the files around it that are `named`.
    fn surroundings(
        &self,
        file: &CookedFile,
        mut named: Vec<AssetPath>,
        tools: &Tools,
    ) -> Result<Box<dyn Source>, Errors> {
        if let Some(project) = Project::find(&self.file)? {
            let desc = CookDesc { target: self.target.clone(), ..CookDesc::default() };
            let mut cook = Cook::new(project, &tools.processors, desc);
            cook_with_progress(&mut cook)?;
            return Ok(Box::new(cook.assets()));
        }
        let folder = file.folder.clone().unwrap_or_else(|| self.file.with_file_name(""));
        let (beside, mut seen) = (Memory::new("the file's folder"), BTreeSet::new());
        while let Some(path) = named.pop() {
            let source = path.whole();
            if source.as_str().starts_with("engine/") || !seen.insert(source.clone()) {
                continue;
            }
            match cook_file(folder.join(source.as_str()), &tools.processors, &self.target) {
                Ok(file) => {
                    named.extend(pictures_beside(&file)?);
                    file.parts.into_iter().for_each(|(path, cooked)| beside.insert(path, cooked));
                    beside.insert(source, file.cooked);
                }
                Err(errors) => log::warn!("{errors}"),
            }
        }
        Ok(Box::new(beside))
    }
}

/// A file's asset and its parts.
fn mountable(file: &CookedFile) -> Memory {
    let memory = Memory::new("the inspected file");
    memory.insert(file.path.clone(), file.cooked.clone());
    file.parts.iter().for_each(|(path, cooked)| memory.insert(path.clone(), cooked.clone()));
    memory
}

/// For a scene that is made here, and places no prefab.
struct AnyFile;

impl Files for AnyFile {
    fn read(&mut self, path: &AssetPath) -> Result<Vec<u8>> {
        Err(Error::new("there is no such prefab").in_file(path))
    }

    fn resolve(&mut self, path: &AssetPath) -> Result<AssetPath> {
        Ok(path.clone())
    }
}
