//! What Windows reads of a program before it starts it.

use editpe::Image;
use editpe::constants::IMAGE_SUBSYSTEM_WINDOWS_CUI;
use wigeon_core::{Error, Result};

use crate::Icon;

/// `program`, with `icon` among its resources.
pub(crate) fn with_icon(program: &[u8], icon: &Icon) -> Result<Vec<u8>> {
    let mut image = Image::parse(program).map_err(refused)?;
    let mut resources = image.resource_directory().cloned().unwrap_or_default();
    resources.set_main_icon(icon.ico()).map_err(refused)?;
    image.set_resource_directory(resources).map_err(refused)?;
    Ok(image.data().to_vec())
}

/// `program`, marked as one that runs in a console.
pub(crate) fn with_console(program: &[u8]) -> Result<Vec<u8>> {
    let mut image = Image::parse(program).map_err(refused)?;
    image.set_subsystem(IMAGE_SUBSYSTEM_WINDOWS_CUI);
    Ok(image.data().to_vec())
}

fn refused(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("the player cannot be given its icon or console: {cause}"))
        .with_fix("use a player that is whole, and neither signed nor compressed")
}
