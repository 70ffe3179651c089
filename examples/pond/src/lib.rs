//! Pond, a small Wigeon game.
