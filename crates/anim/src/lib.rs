//! Animation.
