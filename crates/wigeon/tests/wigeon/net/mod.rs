//! Whole games that play together over a network in memory.

mod animation;
mod bandwidth;
mod calls;
mod entities;
mod fields;
mod hostile;
mod joining;
mod party;
mod prediction;
mod sockets;
