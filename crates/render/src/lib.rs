//! The renderer of the Wigeon game engine.
