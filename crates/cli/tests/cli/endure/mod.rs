//! Games that are killed, run out of disk, or are played at random for a long time.
#![cfg(all(target_os = "linux", target_env = "gnu"))]

mod games;
mod saves;
