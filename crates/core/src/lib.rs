//! Maths, input state and reflection for the Wigeon game engine.
