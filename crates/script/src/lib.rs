//! Luau scripts for the Wigeon game engine.
