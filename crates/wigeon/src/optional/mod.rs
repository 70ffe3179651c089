//! The parts that Cargo features leave out. Each has a stand-in, so that the step and the frame read the
//! same in every build.

#[cfg(not(feature = "audio"))]
mod no_audio;
#[cfg(not(feature = "net"))]
mod no_net;
#[cfg(not(feature = "scripts"))]
mod no_scripts;

#[cfg(feature = "audio")]
pub(crate) use wigeon_audio::AudioOutput;
#[cfg(feature = "scripts")]
pub(crate) use wigeon_script::Scripts;

#[cfg(not(feature = "audio"))]
pub(crate) use self::no_audio::AudioOutput;
#[cfg(not(feature = "net"))]
pub(crate) use self::no_net::Connection;
#[cfg(not(feature = "scripts"))]
pub(crate) use self::no_scripts::Scripts;
#[cfg(feature = "net")]
pub(crate) use crate::connection::Connection;
