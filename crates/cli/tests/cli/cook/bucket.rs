//! A shared cache in an S3 bucket, on servers that these tests start on loopback.

use std::io::Write;
use std::net::TcpListener;
use std::time::{Duration, Instant};

use super::*;
use crate::sandbox::say_skipped;

const KEY: &str = "team";
const SECRET: &str = "only-for-this-test";

/// Cooks with only the given settings of the environment's, so that no request leaves the machine.
#[track_caller]
fn cook_through(project: &Sandbox, address: &str, variables: &[(&str, &str)]) -> Value {
    let mut command = project.command(&["cook", "--json", "--cache", address]);
    for (name, _) in std::env::vars_os() {
        let upper = name.to_string_lossy().to_uppercase();
        if upper.starts_with("AWS_") || upper.ends_with("_PROXY") {
            command.env_remove(name);
        }
    }
    let output = command.envs(variables.iter().copied()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

/// Checks that a fresh checkout cooks everything itself, with one warning.
#[track_caller]
fn assert_cooks_without(project: &Sandbox, address: &str, variables: &[(&str, &str)], warning: &str) {
    let fresh = checkout(project);
    let report = cook_through(&fresh, address, variables);
    assert_eq!((counts(&report), report["warnings"].as_array().unwrap().len()), ([6, 0, 0], 1), "{report}");
    assert!(report["warnings"][0]["message"].as_str().unwrap().contains(warning), "{report}");
    assert_equals_clean_cook(&fresh);
}

struct SeaweedFs {
    process: Process,
    ports: [u16; 8],
    folder: Sandbox,
}

impl SeaweedFs {
    const SERVICES: [&str; 4] = ["s3", "master", "volume", "filer"];

    fn start(program: &std::ffi::OsStr) -> Self {
        let folder = Sandbox::new();
        let identity = serde_json::json!({
            "name": KEY,
            "credentials": [{ "accessKey": KEY, "secretKey": SECRET }],
            "actions": ["Admin", "Read", "Write", "List"],
        });
        folder.write("s3.json", serde_json::json!({ "identities": [identity] }).to_string());
        let ports = [(); 8]
            .map(|()| TcpListener::bind("127.0.0.1:0").unwrap())
            .map(|free| free.local_addr().unwrap().port());

        let mut command = Command::new(program);
        command.args(["-logtostderr", "server", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1"]);
        command.args(["-master.telemetry=false", "-master.peers=none", "-master.volumeSizeLimitMB=64"]);
        command.args(["-volume.max=32", "-volume.minFreeSpace=0", "-filer.localSocket=filer.sock"]);
        command.args(["-s3", "-s3.config=s3.json", "-s3.port.iceberg=0", "-s3.localSocket=s3.sock"]);
        for (service, [http, grpc]) in Self::SERVICES.into_iter().zip(ports.as_chunks().0) {
            command.args([format!("-{service}.port={http}"), format!("-{service}.port.grpc={grpc}")]);
        }
        command.current_dir(folder.path("")).env_clear().env("HOME", folder.path(""));
        command.env("WEED_MASTER_VOLUME_GROWTH_COPY_1", "1");
        let process = Process::start(command.stderr(fs::File::create(folder.path("log.txt")).unwrap()));
        Self { process, ports, folder }
    }

    fn endpoint(&self) -> String {
        format!("http://127.0.0.1:{}", self.ports[0])
    }

    fn wait_until_ready(&mut self) {
        let deadline = Instant::now() + Duration::from_secs(180);
        while let log = self.folder.read("log.txt")
            && !log.contains("Start Seaweed S3 API Server")
        {
            assert!(!self.process.has_ended() && Instant::now() < deadline, "it did not start:\n{log}");
            std::thread::sleep(Duration::from_millis(100));
        }
        // For its first 15 seconds it takes some writes and stalls others, so no probe can tell.
        std::thread::sleep(Duration::from_secs(16));
    }

    /// Changes the stored bytes of every object that holds `text`, behind the server's back.
    fn corrupt(&self, text: &str) {
        let files = fs::read_dir(self.folder.path("")).unwrap().map(|entry| entry.unwrap().path());
        for volume in files.filter(|file| file.extension().is_some_and(|ending| ending == "dat")) {
            let mut bytes = fs::read(&volume).unwrap();
            while let Some(at) = bytes.windows(text.len()).position(|window| window == text.as_bytes()) {
                bytes[at] ^= 1;
            }
            fs::File::options().write(true).open(volume).unwrap().write_all(&bytes).unwrap();
        }
    }
}

impl Drop for SeaweedFs {
    fn drop(&mut self) {
        // No flag moves these, and a killed server leaves them.
        for (service, [_, grpc]) in Self::SERVICES.into_iter().zip(self.ports.as_chunks().0) {
            let _ = fs::remove_file(format!("/tmp/seaweedfs-{service}-grpc-{grpc}.sock"));
        }
    }
}

#[test]
fn a_team_shares_results_through_a_real_server() {
    let Some(program) = std::env::var_os("WIGEON_SEAWEEDFS").filter(|program| !program.is_empty()) else {
        return say_skipped(
            "the test against SeaweedFS, which scripts/test installs with micromamba or conda",
        );
    };
    let keys = [("AWS_ACCESS_KEY_ID", KEY), ("AWS_SECRET_ACCESS_KEY", SECRET)];
    let mut server = SeaweedFs::start(&program);
    server.wait_until_ready();
    let (mine, endpoint) = (project(), server.endpoint());
    let address = format!("{endpoint}/cache/pond");
    let report = cook_through(&mine, &address, &keys);
    assert_eq!((counts(&report), report["warnings"].get(0)), ([6, 0, 0], None));

    let theirs = checkout(&mine);
    let report =
        cook_through(&theirs, "s3://cache/pond", &[keys[0], keys[1], ("AWS_ENDPOINT_URL", &endpoint)]);
    assert_eq!((counts(&report), report["fetched"].as_u64()), ([0, 6, 0], Some(6)), "{report}");
    assert!(pack(&theirs) == pack(&mine));

    theirs.write("assets/depth.wgsl", "const DEPTH = 2;");
    assert_eq!(counts(&cook_through(&theirs, &address, &keys)), [2, 4, 0]);
    mine.write("assets/depth.wgsl", "const DEPTH = 2;");
    assert_eq!(cook_through(&mine, &address, &keys)["fetched"], 2);
    assert_equals_clean_cook(&mine);

    assert_cooks_without(&mine, &address, &[], "refuses unsigned requests");
    assert_cooks_without(&mine, &address, &[keys[0], ("AWS_SECRET_ACCESS_KEY", "wrong")], "refuses the keys");

    server.corrupt("ducks");
    let late = checkout(&mine);
    let report = cook_through(&late, &address, &keys);
    assert!(counts(&report)[0] > 0 && !report["warnings"][0].is_null(), "{report}");
    assert!(pack(&late) == pack(&mine));
}

/// The address of a bucket on a server that gives every request this answer.
fn server_that_says(answer: &'static str) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}/cache", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut connection in listener.incoming().flatten() {
            let _ = (
                std::io::Read::read(&mut connection, &mut [0; 1 << 16]),
                connection.write_all(answer.as_bytes()),
            );
        }
    });
    address
}

#[test]
fn a_server_that_fails_only_slows_the_cook() {
    for answer in
        ["", "not HTTP at all", "HTTP/1.1 500 Oops\r\nConnection: close\r\nContent-Length: 0\r\n\r\n"]
    {
        assert_cooks_without(&project(), &server_that_says(answer), &[], "the cook goes on without it");
    }
    let keys = [("AWS_ACCESS_KEY_ID", "two\nlines"), ("AWS_SECRET_ACCESS_KEY", SECRET)];
    assert_cooks_without(&project(), &server_that_says(""), &keys, "the cook goes on without it");
}
