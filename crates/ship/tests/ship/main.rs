//! What is kept in this crate's files. The tests of `wigeon ship` are with the command line's.

use std::process::Command;

#[test]
fn the_players_licences_name_every_library_that_it_links() {
    let mut tree = Command::new(env!("CARGO"));
    tree.args(["tree", "--locked", "-p", "wigeon", "-e", "normal,no-proc-macro", "--prefix", "none"]);
    let output = tree.output().unwrap();
    let linked = String::from_utf8(output.stdout).unwrap();
    assert!(linked.contains("wgpu v"), "{}", String::from_utf8_lossy(&output.stderr));

    let licences = include_str!("../../assets/player-licences.txt");
    for line in linked.lines() {
        let [name, version] = [0, 1].map(|word| line.split(' ').nth(word).unwrap());
        let entry = format!("\n{name} {}: ", &version[1..]);
        assert!(licences.contains(&entry), "{line} is new: run `cargo run --example player_licences`");
    }
}
