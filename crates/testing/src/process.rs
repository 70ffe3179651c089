//! Tests in processes of their own, and killing those.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use wigeon_core::math::Rng;

/// Ends with the test, however that ends.
pub struct Process(pub Child);

impl Process {
    /// Starts `command`.
    pub fn start(command: &mut Command) -> Self {
        Self(command.spawn().unwrap_or_else(|error| panic!("{command:?}: {error}")))
    }

    /// Whether it has ended by itself.
    pub fn has_ended(&mut self) -> bool {
        self.0.try_wait().unwrap().is_some()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// The test that calls this, to be run again in another process.
pub fn this_test() -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args([std::thread::current().name().unwrap(), "--exact", "--nocapture", "--quiet"]);
    command
}

/// Runs a test's whole body in another process, which finds no program to start and none of the user's files.
pub fn alone(body: impl FnOnce()) {
    const IS_ALONE: &str = "WIGEON_TEST_IS_ALONE";
    if std::env::var_os(IS_ALONE).is_some() {
        return body();
    }
    let (empty, mut test) = (tempfile::tempdir().unwrap(), this_test());
    test.envs(["PATH", "WIGEON_DATA_DIR"].map(|name| (name, empty.path())));
    let output = test.env_remove("WIGEON_EDITOR").env(IS_ALONE, "1").output().unwrap();
    let [printed, logged] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    print!("{printed}");
    assert!(output.status.success() && printed.contains(" 1 passed"), "{}\n{logged}", output.status);
}

/// Prints a line that [`told`] reads. A script prints `@` and the numbers.
pub fn tell(numbers: [u64; 2]) {
    println!("@ {} {}", numbers[0], numbers[1]);
}

/// The numbers in a line from [`tell`].
pub fn told(line: &str) -> Option<[u64; 2]> {
    let numbers = line.strip_prefix('@')?.split_whitespace().map(|word| word.parse().unwrap());
    numbers.collect::<Vec<_>>().try_into().ok()
}

/// Kills a program that would never end, and gives all that it [`told`]. It dies at any time within `span`
/// of its first such line, or now and then of its start.
pub fn kill_at_random(command: &mut Command, rng: &mut Rng, span: Duration) -> Vec<[u64; 2]> {
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    let printed = BufReader::new(child.stdout.take().unwrap());
    let mut lines = printed.lines().filter_map(|line| told(&line.unwrap()));
    let first = if rng.chance(0.2) { None } else { lines.next() };
    std::thread::sleep(span.mul_f32(rng.unit()));
    child.kill().unwrap();
    let status = child.wait().unwrap();
    assert!(cfg!(windows) || status.code().is_none(), "it ended before it was killed, with {status}");
    first.into_iter().chain(lines).collect()
}
