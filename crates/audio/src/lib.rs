//! Sound for the Wigeon game engine.
