//! The command line of `cargo xtask`. Each command has a module of its own.

mod workspace;

use std::process::ExitCode;

use clap::Parser;

/// Maintenance commands for clad.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Command {}

fn run(command: Command) -> anyhow::Result<()> {
    match command {}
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
