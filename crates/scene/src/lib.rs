//! The world, hierarchy, scene documents, prefabs and edits of the Wigeon game engine.
