//! A 2D and 3D game engine for small teams.
