//! The `sassafras` command.

mod arguments;
mod at_launch;
mod compiler;
mod console;
mod doctor;
mod driver;
mod images;
mod inspect;
mod jdk;
mod kernel_report;
mod migration;
mod only_variant;
mod progress;
mod report;
mod rootbeer;
mod threads;

use arguments::{Arguments, Command};
use clap::Parser;
use report::Failure;
use std::process::ExitCode;

fn main() -> ExitCode {
    let Arguments { command, diagnostics } = Arguments::parse();
    console::use_format(diagnostics);
    match std::panic::catch_unwind(|| run(&command)) {
        Ok(Ok(())) => return ExitCode::SUCCESS,
        Ok(Err(failure)) => failure.print(),
        Err(_) => Failure::new("the panic above is a fault in Sassafras, not in your program").print(),
    }
    ExitCode::FAILURE
}

fn run(command: &Command) -> Result<(), Failure> {
    threads::pool()?.install(|| match command {
        Command::Compile { sources, output, report } => {
            images::write(&sources.input, &compiler::compile(sources)?, output)?;
            if *report {
                inspect::run(sources, "", &arguments::View { report: true, ..Default::default() })
            } else {
                Ok(())
            }
        }
        Command::Inspect { sources, kernel, view } => {
            inspect::run(sources, kernel.as_deref().unwrap_or_default(), view)
        }
        Command::Devices { jdk } => jdk::list_devices(&jdk::home(jdk)?),
        Command::Doctor { jdk, jars } => doctor::run(jdk, jars),
        Command::Rootbeer { jdk, words } => rootbeer::run(jdk, words),
        Command::CompileLaunch { sources } => at_launch::run(sources),
    })
}
