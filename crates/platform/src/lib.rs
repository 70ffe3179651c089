//! Windows, events and clocks for the Wigeon game engine.
