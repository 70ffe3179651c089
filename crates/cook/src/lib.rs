//! The asset cook of the Wigeon game engine.
