//! Meshes, materials, skeletons and clips.
