//! Tests of meshes, materials, skeletons and clips.

mod meshes;
