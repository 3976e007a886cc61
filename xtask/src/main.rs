//! The command line of `cargo xtask`. Each command has a module of its own.

mod cross;
mod lint;
mod rigs;
mod test;
mod workspace;

use std::process::ExitCode;

use clap::Parser;

/// Maintenance commands for clad.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Command {
    /// Install the OpenCL drivers and headers that the tests need, and run every test and example
    Test(test::Args),
    /// Check clad for Windows, macOS, Android and 32-bit targets, and run it under Wine
    Cross,
    /// Run rustfmt, clippy and rustdoc, with warnings denied
    Lint,
}

fn run(command: Command) -> anyhow::Result<()> {
    match command {
        Command::Test(args) => test::run(&args),
        Command::Cross => cross::run(),
        Command::Lint => lint::run(),
    }
}

fn main() -> ExitCode {
    match run(Command::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
