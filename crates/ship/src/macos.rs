//! What Finder reads of an `.app`.

use wigeon_cook::Project;

/// The `Info.plist` of a bundle whose program is called `program`.
pub(crate) fn property_list(project: &Project, program: &str) -> String {
    let (name, ship) = (&project.settings().name, project.ship_settings());
    let identifier = ship.identifier.clone().unwrap_or_else(|| {
        let plain = name.replace(|letter: char| !letter.is_ascii_alphanumeric(), "-");
        format!("game.{}", plain.to_ascii_lowercase())
    });
    let texts = [
        ("CFBundleExecutable", program),
        ("CFBundleIconFile", "icon"),
        ("CFBundleIdentifier", &identifier),
        ("CFBundleName", name),
        ("CFBundlePackageType", "APPL"),
        ("CFBundleShortVersionString", &ship.version),
        ("CFBundleVersion", &ship.version),
        ("LSApplicationCategoryType", "public.app-category.games"),
    ];
    let entries = texts.map(|(key, text)| format!("  <key>{key}</key><string>{}</string>\n", escaped(text)));
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<plist version=\"1.0\">\n<dict>\n{}  \
         <key>NSHighResolutionCapable</key><true/>\n</dict>\n</plist>\n",
        entries.concat()
    )
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace(char::is_control, " ")
}
