//! The same pictures as a Godot 3 project.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use wigeon_core::{Error, Result};

use super::pictures::Pictures;
use crate::programs::{run, write};

const PRESET: &str = r#"[preset.0]
name="pack"
platform="Linux/X11"
runnable=false
export_filter="all_resources"
include_filter=""
exclude_filter=""
patch_list=PoolStringArray()

[preset.0.options]
texture_format/s3tc=true
"#;

pub(super) struct Godot<'a> {
    folder: PathBuf,
    pictures: &'a Pictures,
}

impl<'a> Godot<'a> {
    /// `compresses` asks for BC1 with mip levels. Otherwise textures are lossless, Godot's default.
    pub(super) fn new(folder: &Path, pictures: &'a Pictures, compresses: bool) -> Result<Self> {
        let godot = Self { folder: folder.join("godot"), pictures };
        let defaults = if compresses { r#""compress/mode": 2, "flags/mipmaps": true"# } else { "" };
        // By default it would also encode each picture for phones.
        let settings = format!(
            "config_version=4\n[importer_defaults]\ntexture={{{defaults}}}\n[rendering]\nvram_compression/import_etc2=false\n"
        );
        pictures.write_to(&godot.root().join("assets"))?;
        write(&godot.root().join("project.godot"), settings)?;
        write(&godot.root().join("export_presets.cfg"), PRESET)?;
        Ok(godot)
    }

    fn root(&self) -> PathBuf {
        self.folder.join("project")
    }

    fn home(&self) -> PathBuf {
        self.folder.join("home")
    }

    pub(super) fn pack(&self) -> PathBuf {
        self.folder.join("game.pck")
    }

    pub(super) fn cold(&self) -> Result<f64> {
        // Absent at first. Were one to stay, the count of imports would tell.
        let _ = [self.home(), self.root().join(".import")].map(fs::remove_dir_all);
        self.export(self.pictures.count())
    }

    pub(super) fn unchanged(&self) -> Result<f64> {
        self.export(0)
    }

    fn export(&self, expected_imports: usize) -> Result<f64> {
        let mut command = Command::new("godot3-server");
        command.arg("--path").arg(self.root()).args(["--export-pack", "pack"]).arg(self.pack());
        let (seconds, printed) = run(command.env_clear().env("HOME", self.home()))?;
        let [imported, packed] = ["reimport: step", ".stex"].map(|sign| printed.matches(sign).count());
        if (imported, packed) != (expected_imports, self.pictures.count()) {
            return Err(Error::new(format!("Godot imported {imported} pictures and packed {packed}")));
        }
        Ok(seconds)
    }
}
