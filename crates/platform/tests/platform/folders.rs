use wigeon_platform::user_data_folder;

#[test]
fn any_game_name_gives_one_folder_that_every_system_allows() {
    let root = user_data_folder("pond").unwrap().parent().unwrap().to_owned();
    let long = "é".repeat(300);
    for (game, folder) in [
        ("Étang des canards", "Étang des canards"),
        ("Pond 2: Ducks?", "Pond 2_ Ducks_"),
        ("../up", "_up"),
        ("Wait...", "Wait"),
        ("..", "_"),
        ("", "_"),
        ("Con", "_Con"),
        ("com1.5", "_com1.5"),
        (&long, &long[..120]),
    ] {
        assert_eq!(user_data_folder(game).unwrap(), root.join(folder));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_environment_can_move_the_data_folder() {
    crate::x11::in_child(&[("WIGEON_DATA_DIR", "/portable")], || {
        assert_eq!(user_data_folder("pond").unwrap(), std::path::Path::new("/portable/pond"));
    });
}
