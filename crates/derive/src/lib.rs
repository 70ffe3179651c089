//! The Reflect derive of the Wigeon game engine.
