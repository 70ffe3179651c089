//! Game menus and widgets.
