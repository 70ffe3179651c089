//! `wigeon doctor`

use std::process::{Command, ExitCode};

use serde_json::json;
use wigeon_audio::Speakers;
use wigeon_core::Result;
use wigeon_gpu::{Backend, Gpu};
use wigeon_platform::{gamepad_names, has_display, missing_libraries, user_data_folder};
use wigeon_ship::{Program, System};

use crate::output::{print, status};

/// Says what this machine has for running and shipping games, and how to get what it lacks
#[derive(clap::Args)]
#[command(after_help = "Example:
  wigeon doctor")]
pub(crate) struct Doctor {
    /// Prints the findings as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Health {
    Good,
    /// Games run without it.
    Lacking,
    /// No game can be drawn.
    Broken,
}

struct Finding {
    subject: &'static str,
    health: Health,
    text: String,
    fix: Option<String>,
}

impl Finding {
    fn good(subject: &'static str, text: impl ToString) -> Self {
        Self { subject, health: Health::Good, text: text.to_string(), fix: None }
    }

    fn lacking(subject: &'static str, text: impl ToString, fix: impl ToString) -> Self {
        Self { subject, health: Health::Lacking, text: text.to_string(), fix: Some(fix.to_string()) }
    }
}

impl Health {
    fn name(self) -> &'static str {
        match self {
            Self::Good => "ok",
            Self::Lacking => "note",
            Self::Broken => "FAIL",
        }
    }
}

impl Doctor {
    pub(crate) fn run(self) -> Result<ExitCode> {
        let mut findings = graphics();
        findings.push(display());
        findings.extend(libraries());
        findings.extend([sound(), gamepads(), data_folder()]);
        findings.extend(shipping());

        if self.json {
            let object = |Finding { subject, health, text, fix }: &Finding| json!({ "subject": subject, "status": health.name().to_lowercase(), "text": text, "fix": fix });
            print(json!({ "findings": findings.iter().map(object).collect::<Vec<_>>() }))?;
        } else {
            for Finding { subject, health, text, fix } in &findings {
                print(format!("{:<5} {subject:<10} {text}", health.name()))?;
                fix.iter().try_for_each(|fix| print(format!("{:<16} fix: {fix}", "")))?;
            }
        }
        Ok(status(findings.iter().filter(|finding| finding.health == Health::Broken).count()))
    }
}

fn graphics() -> Vec<Finding> {
    const FIX: &str =
        "install your graphics card's driver; on Debian, `apt install mesa-vulkan-drivers libvulkan1`";
    let (mut findings, mut has_hardware) = (Vec::new(), false);
    for backend in Backend::ALL.into_iter().filter(|&backend| backend != Backend::Null) {
        for (name, is_software) in Gpu::adapters(backend) {
            has_hardware |= !is_software;
            let note = if is_software { ", in software" } else { "" };
            findings.push(Finding::good("graphics", format!("{backend}: {name}{note}")));
        }
    }
    match Gpu::headless(Default::default()) {
        Err(error) => findings
            .push(Finding { health: Health::Broken, ..Finding::lacking("graphics", error.cause(), FIX) }),
        Ok(_) if !has_hardware => {
            findings.push(Finding::lacking("graphics", "there is no GPU, so drawing is slow", FIX))
        }
        Ok(_) => {}
    }
    findings
}

fn display() -> Finding {
    match has_display() {
        true => Finding::good("display", "there is one"),
        false => Finding::lacking(
            "display",
            "there is none, so no window can open",
            "run on a desktop, or with `--headless`",
        ),
    }
}

fn libraries() -> Vec<Finding> {
    let lacking = |(file, purpose, package)| {
        Finding::lacking(
            "libraries",
            format!("{file} is missing, which {purpose}"),
            format!("on Debian, `apt install {package}`"),
        )
    };
    let missing: Vec<_> = missing_libraries().into_iter().map(lacking).collect();
    if missing.is_empty() { vec![Finding::good("libraries", "none is missing")] } else { missing }
}

fn sound() -> Finding {
    match Speakers::sample_rate() {
        Ok(rate) => Finding::good("sound", format!("the default device plays at {rate} Hz")),
        Err(error) => {
            Finding::lacking("sound", error.cause(), "plug one in, or choose it in the system's settings")
        }
    }
}

fn gamepads() -> Finding {
    match gamepad_names() {
        Ok(names) if names.is_empty() => Finding::good("gamepads", "none is plugged in"),
        Ok(names) => Finding::good("gamepads", names.join(", ")),
        Err(error) => Finding::lacking(
            "gamepads",
            error.cause(),
            "on Linux, start udev and see that you may read /dev/input",
        ),
    }
}

fn data_folder() -> Finding {
    match user_data_folder("game").as_deref().and_then(|folder| folder.parent()) {
        Some(folder) => Finding::good("saves", format!("kept in {}", folder.display())),
        None => Finding::lacking("saves", "there is no home folder to keep them in", "set WIGEON_DATA_DIR"),
    }
}

fn shipping() -> [Finding; 2] {
    let has_player = |&system: &System| Program::prebuilt(system, None).is_ok();
    let systems: Vec<_> = System::ALL.into_iter().filter(has_player).map(System::name).collect();
    let players = match systems.is_empty() {
        true => Finding::lacking(
            "shipping",
            "there is no player beside this program",
            "install Wigeon again, whole",
        ),
        false => Finding::good("shipping", format!("players for {}", systems.join(", "))),
    };
    let cargo = Command::new("cargo").arg("--version").output().ok().filter(|output| output.status.success());
    let rust = match cargo {
        Some(output) => Finding::good("rust", String::from_utf8_lossy(&output.stdout).trim()),
        None => Finding::lacking(
            "rust",
            "there is no cargo, which only games in Rust need",
            "install it from https://rustup.rs",
        ),
    };
    [players, rust]
}
