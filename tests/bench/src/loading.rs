//! Opening the library and listing its platforms, which a process can do only once.

use std::process::Command;
use std::time::Instant;
use std::{env, ptr};

use clad::sys;

use crate::Result;

pub const FLAG: &str = "--load";

/// The seconds that this column takes in a new process, without that process's own start.
pub fn time(column: &str) -> Result<f64> {
    let output = Command::new(env::current_exe()?).args([FLAG, column]).output()?;
    if !output.status.success() {
        return Err(format!("{column} could not load: {}", String::from_utf8_lossy(&output.stderr)).into());
    }
    Ok(String::from_utf8(output.stdout)?.parse()?)
}

pub fn child(column: &str) -> Result {
    let start = Instant::now();
    let platforms = match column {
        "clad" => clad::Platform::all()?.len(),
        "opencl3" => opencl3::platform::get_platforms()?.len(),
        "ocl" => ocl::Platform::list().len(),
        _ => raw()?,
    };
    print!("{}", start.elapsed().as_secs_f64());
    if platforms == 0 { Err("there is no platform".into()) } else { Ok(()) }
}

fn raw() -> Result<usize> {
    // SAFETY: the command has this type, its list has room for `count` handles, and the library is never closed.
    unsafe {
        let library = Box::leak(Box::new(libloading::Library::new("libOpenCL.so.1")?));
        let list = library.get::<sys::clGetPlatformIDs_fn>(c"clGetPlatformIDs")?;
        let mut count = 0;
        list(0, ptr::null_mut(), &mut count);
        let mut platforms = vec![ptr::null_mut(); count as usize];
        list(count, platforms.as_mut_ptr(), ptr::null_mut());
        Ok(platforms.len())
    }
}
