//! The editor: panels and tools that turn gestures into scene edits.
