//! The rendering hardware interface of the Wigeon game engine.
