//! Safe calls that would crash one driver or another, were they let through.

use clad::Program;
use clad::info::{ImageInfo, PipeInfo};

use crate::objects::{Objects, assert_refused};

fn compiled(objects: &Objects) -> Program {
    let program = objects.source();
    program.compile(&[], None, &[], &[]).unwrap();
    program
}

fn linked(objects: &Objects) -> Program {
    // SAFETY: the input is compiled.
    unsafe { objects.context.link_program(&[], None, &[&compiled(objects)]) }.unwrap()
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn an_option_needs_its_value() {
    let program = Objects::new().source();
    assert_refused(program.build(&[], Some("-w -D ")), "lacks its value");
    assert_refused(program.compile(&[], Some("-I"), &[], &[]), "lacks its value");
    program.build(&[], Some("-D X=1 -I .")).unwrap();
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn a_header_needs_a_source_and_a_name() {
    let objects = Objects::new();
    assert_refused(objects.source().compile(&[], None, &[&linked(&objects)], &["a.h"]), "no source");
    assert_refused(objects.source().compile(&[], None, &[&objects.source()], &[""]), "no name");
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn only_an_executable_lists_its_kernels() {
    let objects = Objects::new();
    assert_refused(compiled(&objects).create_kernels(), "not linked");
    assert_eq!(linked(&objects).create_kernels().unwrap().len(), 1);
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn a_program_is_built_again_only_without_kernels() {
    let program = Objects::new().program();
    let kernel = program.create_kernel("add").unwrap();
    program.build(&[], Some("-Dadd=sum")).unwrap_err();
    drop(kernel);
    program.build(&[], Some("-Dadd=sum")).unwrap();
    program.create_kernel("sum").unwrap();
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn a_buffer_is_not_read_as_an_image() {
    assert_refused(Objects::new().buffer().image_info(ImageInfo::WIDTH), "not an image");
}

mod needs_pipes {
    use super::*;

    #[test]
    #[ignore = "needs a driver with pipes"]
    fn a_buffer_is_not_read_as_a_pipe() {
        assert_refused(Objects::new().buffer().pipe_info(PipeInfo::PACKET_SIZE), "not a pipe");
    }
}

mod only_pocl_3 {
    use super::*;

    #[test]
    #[ignore = "needs PoCL 3"]
    fn a_linked_program_is_not_built_again() {
        assert_refused(linked(&Objects::new()).build(&[], None), "no source");
    }
}

mod only_oclgrind {
    use super::*;

    #[test]
    #[ignore = "needs Oclgrind"]
    fn a_stray_word_is_no_option() {
        assert_refused(Objects::new().source().build(&[], Some("-w fast")), "`fast` is not an option");
    }
}
