//! What is dragged between panels, as payloads of `egui::DragAndDrop`.

use wigeon::assets::AssetPath;
use wigeon::scene::Entity;

/// From the assets panel. There is at least one.
pub(crate) struct DraggedAssets(pub(crate) Vec<AssetPath>);

/// From the hierarchy. There is at least one.
pub(crate) struct DraggedEntities(pub(crate) Vec<Entity>);
