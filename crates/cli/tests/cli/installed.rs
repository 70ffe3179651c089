//! What helps someone who has just installed `wigeon`.

use serde_json::Value;

use crate::sandbox::Sandbox;

#[test]
fn every_command_has_examples_and_is_completed() {
    let sandbox = Sandbox::new();
    let (help, completions) =
        (sandbox.expect(0, &["--help"]).stdout, sandbox.expect(0, &["completions", "bash"]).stdout);
    let listed =
        help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands: Vec<_> = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next()).collect();
    assert!(commands.contains(&"ship"));
    for command in commands.into_iter().filter(|command| !["", "help"].contains(command)) {
        assert!(
            sandbox.expect(0, &[command, "--help"]).stdout.contains(&format!("  wigeon {command}")),
            "{command}"
        );
        assert!(completions.contains(&format!("wigeon,{command})")), "{command}");
    }
    assert_eq!(
        sandbox.expect(0, &["--version"]).stdout.trim(),
        concat!("wigeon ", env!("CARGO_PKG_VERSION"))
    );
}

#[test]
#[cfg(target_os = "linux")]
fn the_doctor_lists_adapters_and_says_what_to_install_when_there_is_none() {
    let sandbox = Sandbox::new();
    let said = sandbox.expect(0, &["doctor"]).stdout;
    assert!(
        ["vulkan: ", "gl: ", "sound", "gamepads", "players for linux"].iter().all(|part| said.contains(part)),
        "{said}"
    );

    let mut doctor = sandbox.command(&["doctor", "--json"]);
    for drivers in ["VK_ICD_FILENAMES", "VK_DRIVER_FILES", "__EGL_VENDOR_LIBRARY_FILENAMES"] {
        doctor.env(drivers, sandbox.path("none.json"));
    }
    let output = doctor.output().unwrap();
    let first = &serde_json::from_slice::<Value>(&output.stdout).unwrap()["findings"][0];
    assert_eq!((output.status.code(), &first["status"]), (Some(1), &"fail".into()));
    assert!(first["fix"].as_str().unwrap().contains("mesa-vulkan-drivers"));
}
