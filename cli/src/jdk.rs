//! Finds the user's JDK, and asks the runtime library on it which devices there are.

use crate::arguments::Jdk;
use crate::report::{Failure, InFile};
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

const RUNTIME_JAR: &str = "sassafras-runtime.jar";

pub fn home(jdk: &Jdk) -> Result<PathBuf, Failure> {
    let from_variable = || env::var_os("JAVA_HOME").filter(|home| !home.is_empty()).map(PathBuf::from);
    jdk.home.clone().or_else(from_variable).or_else(home_on_path).ok_or_else(|| {
        Failure::new("cannot find a JDK: JAVA_HOME is not set, and the PATH leads to none")
            .with_help("name the JDK that the program will run on with --jdk")
    })
}

fn home_on_path() -> Option<PathBuf> {
    let java = env::split_paths(&env::var_os("PATH")?).find_map(|folder| folder.join("java").canonicalize().ok())?;
    // A version manager's `java` is a script outside any JDK.
    java.ancestors().nth(2).filter(|home| home.join("lib/modules").is_file()).map(Path::to_owned)
}

/// A jar that is installed with the command.
pub fn library(name: &str) -> Result<PathBuf, Failure> {
    let command =
        env::current_exe().map_err(|cause| Failure::new(format!("cannot find this command's file: {cause}")))?;
    let jar = command.with_file_name("../lib").join(name);
    (jar.canonicalize().in_file(&jar))
        .map_err(|failure| failure.with_help("keep the command's bin and lib folders side by side"))
}

/// Prints the devices to standard output, and to standard error why the others are missing.
pub fn device_lister(home: &Path) -> Result<Command, Failure> {
    let mut list = Command::new(home.join("bin/java"));
    list.args(["--enable-native-access=ALL-UNNAMED", "-cp"]).arg(library(RUNTIME_JAR)?);
    list.arg("dev.sassafras.internal.device.ListDevices");
    Ok(list)
}

pub fn list_devices(home: &Path) -> Result<(), Failure> {
    let java = home.join("bin/java");
    let status = device_lister(home)?.status().in_file(&java)?;
    if status.success() { Ok(()) } else { Err(format!("it ended with {status}")).in_file(&java) }
}
