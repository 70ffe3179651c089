//! Text shaping, layout and glyph atlases for the Wigeon game engine.
