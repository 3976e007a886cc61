//! Odd options, names and sources. Drivers differ in which they accept, but what they accept must work.

use clad::info::ProgramInfo;
use clad::{Program, Queue, Result};

use super::IDLE;

fn assert_refused_or_usable(built: Result<Program>, case: &str) {
    assert!(built.ok().is_none_or(|program| program.create_kernel("idle").is_ok()), "{case:.40}");
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn malformed_and_endless_options() -> Result<()> {
    let (context, long) = (Queue::best()?.context()?, "q".repeat(100_000));
    let object = Program::builder().source(IDLE).compile(&context)?;
    for options in ["-", "\"", "-D X=\"a b", "-%s%s%s", "-cl-std=", "-x", &format!("-{long}"), &format!("-I {long}")] {
        assert_refused_or_usable(Program::builder().source(IDLE).options(options).build(&context), options);
        assert_refused_or_usable(context.link(&[&object], options), options);
    }
    Ok(())
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn headers_whose_names_are_no_files() -> Result<()> {
    let context = Queue::best()?.context()?;
    for name in [".", "folder/", &"h".repeat(512), &"h".repeat(5000)] {
        assert_refused_or_usable(Program::builder().source(IDLE).header(name, "int f();").build(&context), name);
    }
    Ok(())
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn a_program_without_kernels_lists_none() -> Result<()> {
    let context = Queue::best()?.context()?;
    for program in ["", "int one() { return 1; }"].into_iter().flat_map(|source| context.build(source)) {
        ProgramInfo::ALL.iter().for_each(|query| _ = program.info(*query));
        assert!(program.create_kernels().unwrap_or_default().is_empty());
    }
    Ok(())
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn a_program_survives_a_failed_build_and_being_its_own_header() -> Result<()> {
    let program = Queue::best()?.context()?.create_program_with_source(&["kernel void idle() { BODY }"])?;
    let ask_all = || ProgramInfo::ALL.iter().for_each(|query| _ = program.info(*query));
    program.build(&[], Some("-DBODY=;"))?;
    assert!(program.build(&[], None).is_err() && program.create_kernel("idle").is_err());
    ask_all();
    _ = program.compile(&[], Some("-DBODY=;"), &[&program, &program], &["twice.h", "twice.h"]);
    ask_all();
    assert_refused_or_usable(program.build(&[], Some("-DBODY=;")).map(|()| program), "the last build");
    Ok(())
}
