//! `sassafras doctor`: a line for each thing that it found, and a warning with a remedy for each that it did not.

use crate::arguments::Jdk;
use crate::console::{self, Message, Severity};
use crate::driver::{Absence, Card, Driver};
use crate::report::{Failure, InFile};
use crate::{images, jdk};
use cudarc::driver::sys::CUresult;
use frontend_jvm::ClassPath;
use kernel_image::{FORMAT_VERSION, ImageError};
use lowering::Program;
use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// CUDA 12.0, in the driver's numbering.
const OLDEST_DRIVER: i32 = 12000;
const OLDEST_CARD: i32 = 75;
const INSTALL_DRIVER: &str = "install NVIDIA's driver, 525 or newer; no CUDA toolkit is needed. \
    Start a container with `--gpus all`. Until then, kernels run on the cpu device";

/// A missing GPU is a warning, since programs still run. What keeps them from being compiled or run is an error.
pub fn run(jdk: &Jdk, jars: &[PathBuf]) -> Result<(), Failure> {
    found("sassafras", env!("CARGO_PKG_VERSION"));
    found("kernels", &format!("format {FORMAT_VERSION}; those of earlier formats must be compiled again"));
    jars.iter().try_for_each(|jar| check_images(jar))?;
    check_driver();
    let home = jdk::home(jdk)?;
    check_jdk(&home)?;
    check_devices(&home)
}

fn found(subject: &str, text: &str) {
    // A reader that has gone needs no more lines.
    let _ = writeln!(io::stdout(), "{subject:<10} {text}");
}

fn lack(text: impl ToString, help: Option<&str>) {
    console::print(&[&Message { help: help.map(str::to_owned), ..Message::new(Severity::Warning, text) }]);
}

fn check_images(jar: &Path) -> Result<(), Failure> {
    let versions: BTreeSet<_> = images::formats(jar)?.iter().map(|format| format.version).collect();
    if versions.is_empty() {
        found("kernels", &format!("none in {}", jar.display()));
    }
    for version in versions {
        found("kernels", &format!("format {version} in {}", jar.display()));
        match version.cmp(&FORMAT_VERSION) {
            Ordering::Less => lack(format!("{}: {}", jar.display(), ImageError::Older(version)), None),
            Ordering::Equal => {}
            Ordering::Greater => lack(format!("{}: {}", jar.display(), ImageError::Newer(version)), None),
        }
    }
    Ok(())
}

fn check_driver() {
    match Driver::start()
        .and_then(|driver| driver.version().and_then(|v| Ok((v, driver.cards()?))).map_err(Absence::CannotStart))
    {
        Ok((version, cards)) => {
            found("driver", &format!("NVIDIA's, for CUDA {}.{}", version / 1000, version % 1000 / 10));
            if version < OLDEST_DRIVER {
                lack("the driver is too old", Some(INSTALL_DRIVER));
            }
            cards.iter().for_each(check_card);
        }
        Err(Absence::NoLibrary) => {
            found("driver", "none");
            lack("there is no NVIDIA driver: libcuda.so.1 cannot be loaded", Some(INSTALL_DRIVER));
        }
        Err(Absence::CannotStart(status)) => {
            found("driver", "installed, but it does not start");
            lack(format!("the NVIDIA driver gives error {}", status as u32), Some(remedy(status)));
        }
    }
}

fn remedy(status: CUresult) -> &'static str {
    match status {
        CUresult::CUDA_ERROR_NO_DEVICE => {
            "it sees no card: check CUDA_VISIBLE_DEVICES, and that nvidia-smi lists one for this user"
        }
        CUresult::CUDA_ERROR_STUB_LIBRARY => "libcuda.so is the toolkit's stub: take its folder out of LD_LIBRARY_PATH",
        CUresult::CUDA_ERROR_SYSTEM_DRIVER_MISMATCH => {
            "its library and its kernel module differ in version: restart the machine after updating the driver"
        }
        _ => "see what nvidia-smi says, and check that this user may open /dev/nvidia*",
    }
}

fn check_card(Card { name, capability, memory_bytes }: &Card) {
    found("card", &format!("{name}, sm_{capability}, {} MiB", memory_bytes >> 20));
    if *capability < OLDEST_CARD {
        lack(format!("the {name} is too old"), Some("use a card of the Turing generation (sm_75) or a later one"));
    }
}

fn check_jdk(home: &Path) -> Result<(), Failure> {
    let class_path = ClassPath::open(home, device_runtime::CLASSES, &[], &[]);
    let class_path =
        class_path.map_err(|cause| Failure::new(cause).with_help("name another with --jdk or JAVA_HOME"))?;
    found("JDK", &format!("{}, in {}", class_path.jdk_version(), home.display()));
    // This checks the substitutions against the JDK's own classes.
    Program::new(&class_path)?;
    Ok(())
}

/// Opens them as a program would, which also tries the native library and the temporary folder.
fn check_devices(home: &Path) -> Result<(), Failure> {
    let java = home.join("bin/java");
    let output = jdk::device_lister(home)?.output().in_file(&java)?;
    let (devices, problems) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    if !output.status.success() {
        return Err(format!("it ended with {}: {}", output.status, problems.trim_end())).in_file(&java);
    }
    devices.lines().for_each(|device| found("device", device));
    let is_news = |line: &&str| Driver::start().is_ok() || !line.starts_with("Cannot open gpu");
    problems.lines().filter(is_news).for_each(|problem| lack(problem, None));
    Ok(())
}
