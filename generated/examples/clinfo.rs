//! Prints every platform and device query that the drivers answer, as `CL_NAME  value`.
#![forbid(unsafe_code)]

use std::error::Error;
use std::io::{self, Write};

use clad::Platform;
use clad::info::{Answer, DeviceInfo, PlatformInfo};
use clad::types::{DeviceType, Status};

fn main() -> Result<(), Box<dyn Error>> {
    let mut out = io::stdout().lock();
    let platforms = Platform::all()?;
    if platforms.is_empty() {
        writeln!(out, "# no platforms: the OpenCL loader found no driver")?;
    }
    for (platform_index, platform) in platforms.iter().enumerate() {
        writeln!(out, "# platform {platform_index}")?;
        for &query in PlatformInfo::ALL {
            print(&mut out, query.name(), platform.info(query))?;
        }
        for (device_index, device) in platform.devices(DeviceType::ALL)?.iter().enumerate() {
            writeln!(out, "\n# platform {platform_index}, device {device_index}")?;
            for &query in DeviceInfo::ALL {
                print(&mut out, query.name(), device.info(query))?;
            }
        }
        writeln!(out)?;
    }
    Ok(())
}

fn print(out: &mut impl Write, name: &str, answer: clad::Result<Answer>) -> io::Result<()> {
    match answer {
        Ok(answer) => writeln!(out, "{name}  {answer}"),
        // This is how a driver says that it does not know a query.
        Err(error) if error.status() == Some(Status::INVALID_VALUE) => Ok(()),
        Err(error) => writeln!(out, "# {error}"),
    }
}
