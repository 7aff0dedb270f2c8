//! The command line. The comments here are the text of `--help`.

use clap::{Args, Parser, Subcommand, ValueEnum};
use std::ffi::OsString;
use std::path::PathBuf;

/// Compiles ordinary Java to run on NVIDIA GPUs
#[derive(Parser)]
#[command(name = "sassafras", version)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// How errors, warnings and progress are written to standard error
    #[arg(long, global = true, value_name = "FORMAT", default_value = "text")]
    pub diagnostics: Format,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// For people, in colour on a terminal
    Text,
    /// For tools: one object a line
    Json,
}

#[derive(Subcommand)]
pub enum Command {
    /// Compile the kernels of a jar or a folder of classes
    Compile {
        #[command(flatten)]
        sources: Sources,
        /// The jar to write, which may be the input; or an existing folder, which gets the compiled kernels alone
        #[arg(short, long)]
        output: PathBuf,
        /// Then print each kernel's costs, its schedule, and where it may hand indices back to the JVM
        #[arg(long)]
        report: bool,
    },
    /// List the compiled kernels of a jar or a folder, or show their code
    Inspect {
        #[command(flatten)]
        sources: Sources,
        /// Only the kernels whose names contain this text
        #[arg(long, value_name = "TEXT")]
        kernel: Option<String>,
        #[command(flatten)]
        view: View,
    },
    /// List the devices that kernels can run on here
    Devices {
        #[command(flatten)]
        jdk: Jdk,
    },
    /// Check the JDK, the driver and the cards, and say what to do about what is missing
    Doctor {
        /// Jars or folders whose compiled kernels are checked too
        #[arg(value_name = "JAR")]
        jars: Vec<PathBuf>,
        #[command(flatten)]
        jdk: Jdk,
    },
    /// Turn a program that was written for Rootbeer into a jar that runs alone
    #[command(override_usage = "sassafras rootbeer [--jdk HOME] <IN.JAR> <OUT.JAR> [FLAGS]...")]
    Rootbeer {
        #[command(flatten)]
        jdk: Jdk,
        /// The two jars, and Rootbeer's flags, such as -noarraychecks and -shared-mem-size BYTES
        #[arg(required = true, allow_hyphen_values = true, value_name = "WORDS")]
        words: Vec<OsString>,
    },
    /// Serves the run time, which comes in the same jar
    #[command(hide = true)]
    CompileLaunch {
        #[command(flatten)]
        sources: Sources,
    },
}

#[derive(Args)]
pub struct Sources {
    /// A jar, or a folder of classes
    pub input: PathBuf,
    /// The input's libraries, as for java: jars, folders and FOLDER/*, separated by colons
    #[arg(long, value_name = "LIBS")]
    pub class_path: Vec<OsString>,
    #[command(flatten)]
    pub jdk: Jdk,
}

#[derive(Args)]
pub struct Jdk {
    /// The JDK that the program will run on [default: JAVA_HOME, or else that of the java on the PATH]
    #[arg(long = "jdk", value_name = "HOME")]
    pub home: Option<PathBuf>,
}

#[derive(Args, Default)]
#[group(multiple = false)]
pub struct View {
    /// Print the stored PTX, and nothing else
    #[arg(long)]
    pub ptx: bool,
    /// Compile again, and print the SSA that code is generated from
    #[arg(long)]
    pub ssa: bool,
    /// Compile again, and print the optimised LLVM IR for the GPU
    #[arg(long)]
    pub llvm: bool,
    /// Compile again, and print registers, stack, the checks and allocations that remain, and the data that moves
    #[arg(long)]
    pub report: bool,
    /// Print the calls by which each kernel reaches a method whose name contains this text
    #[arg(long, value_name = "METHOD")]
    pub why: Option<String>,
}
