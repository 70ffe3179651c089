//! `wigeon inspect`: what one source file becomes.

mod facts;
mod map;
mod map_objects;
mod model;
mod picture;
mod sheet;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use wigeon_assets::kinds::Texture;
use wigeon_cook::processors::texture::{TextureProcessor, psnr};
use wigeon_cook::{CookedFile, DEFAULT_TARGET, Processor, cook_file};
use wigeon_core::data::{Map, Value, to_json};
use wigeon_core::{Error, Errors, Result};

use crate::Tools;
use crate::output::{print, status};

/// Cooks one source file, loads it as a game would, and prints its facts
#[derive(Args)]
#[command(after_help = "Example:
  wigeon inspect assets/fox.glb --png fox.png")]
pub(crate) struct Inspect {
    /// The source file, in a project or not
    file: PathBuf,
    /// Draw the cooked texture, sheet, font, map, model or scene
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
    /// The target whose settings apply
    #[arg(long, value_name = "NAME", default_value = DEFAULT_TARGET)]
    target: String,
    /// Print the facts as one JSON object
    #[arg(long)]
    json: bool,
}

impl Inspect {
    pub(crate) fn run(self, tools: &Tools) -> Result<ExitCode> {
        let mut facts = Map::default();
        let errors = self.inspect(tools, &mut facts).err().unwrap_or_default();
        errors.iter().for_each(|error| log::error!("{error}"));
        if self.json {
            let listed = errors.iter().map(|error| {
                let path = error.file().map_or_else(|| self.file.display().to_string(), str::to_owned);
                Value::map([("path", path.into()), ("message", error.to_string().into())])
            });
            facts.insert("errors".into(), Value::list(listed));
            print(to_json(&facts.into()).trim_end())?;
        } else {
            let width = facts.keys().map(String::len).max().unwrap_or(0);
            for (name, value) in facts.iter().filter(|(_, value)| !value.is_null()) {
                print(format_args!("{name:width$}  {}", plain_text(value)))?;
            }
        }
        Ok(status(errors.len()))
    }

    fn inspect(&self, tools: &Tools, facts: &mut Map) -> Result<(), Errors> {
        let file = cook_file(&self.file, &tools.processors, &self.target)?;
        file.warnings.iter().for_each(|warning| log::warn!("{warning}"));
        *facts = facts::of(&file).map_err(|error| error.in_file(&file.path))?;
        if file.processor == TextureProcessor::NAME {
            facts.insert("psnr".into(), self.psnr(&file, tools)?);
        }
        if let Some(out) = &self.png {
            if out.canonicalize().is_ok_and(|out| self.file.canonicalize().is_ok_and(|file| file == out)) {
                let error = Error::new("the picture would replace its own source");
                return Err(error.with_fix("give `--png` another name").in_file(out.display()).into());
            }
            wigeon::tools::save_png(
                out,
                &self.draw(&file, tools).map_err(|errors| errors.in_file(&file.path))?,
            )?;
        }
        Ok(())
    }

    /// In decibels, against the same settings without compression; null if nothing was lost.
    fn psnr(&self, file: &CookedFile, tools: &Tools) -> Result<Value, Errors> {
        let texture: Texture = file.cooked.decode()?;
        if !texture.desc().format.is_compressed() {
            return Ok(Value::Null);
        }
        let processors = tools.processors.clone().with(TextureProcessor::reference());
        let decibels = psnr(&texture, &cook_file(&self.file, &processors, &self.target)?.cooked.decode()?);
        Ok(if decibels.is_finite() { facts::rounded(decibels, 2) } else { Value::Null })
    }
}

fn plain_text(value: &Value) -> String {
    match value {
        // A font's name is a stranger's text, and must not steer the terminal.
        Value::Text(text) => text.replace(char::is_control, "\u{fffd}"),
        Value::List(items) if items.is_empty() => "none".into(),
        Value::List(items) => items.iter().map(plain_text).collect::<Vec<_>>().join(", "),
        Value::Map(fields) => fields.values().map(plain_text).collect::<Vec<_>>().join(" "),
        other => other.to_string(),
    }
}
