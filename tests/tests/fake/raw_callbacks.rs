//! Each kind of C callback receives its own arguments.

use std::cell::RefCell;
use std::ffi::{CStr, c_char, c_void};
use std::{mem, ptr, slice};

use clad::types::ExecutionStatus;
use clad::{Result, sys};
use clad_tests::args;
use clad_tests::fake::Arg::{self, List, Null};
use clad_tests::fake::Driver;

use crate::driver::buffer;

/// The user data of every callback here. The fake driver calls them on the test's own thread.
#[derive(Default)]
struct Heard(RefCell<Vec<Arg>>);

impl Heard {
    fn as_user_data(&self) -> *mut c_void {
        ptr::from_ref(self).cast_mut().cast()
    }

    unsafe fn add<const N: usize>(user_data: *mut c_void, arguments: [Arg; N]) {
        unsafe { &*user_data.cast::<Self>() }.0.borrow_mut().extend(arguments);
    }
}

unsafe extern "system" fn on_object<T>(object: *mut T, user_data: *mut c_void) {
    unsafe { Heard::add(user_data, args![object]) }
}

#[test]
fn an_event_callback_gets_the_event_and_its_status() -> Result<()> {
    unsafe extern "system" fn on_event(event: sys::cl_event, status: sys::cl_int, user_data: *mut c_void) {
        unsafe { Heard::add(user_data, args![event, status]) }
    }
    let (driver, heard) = (Driver::new(), Heard::default());
    let event = unsafe { driver.context().create_user_event()? };
    unsafe { event.set_callback(ExecutionStatus::COMPLETE, on_event, heard.as_user_data())? };
    assert_eq!(heard.0.take(), []);
    unsafe { event.set_status(ExecutionStatus::from_raw(-7)) }?;
    assert_eq!(heard.0.take(), args![event.as_raw(), -7]);
    Ok(())
}

#[test]
fn build_callbacks_get_the_program() -> Result<()> {
    let (driver, heard) = (Driver::new(), Heard::default());
    let (context, data) = (driver.context(), heard.as_user_data());
    let program = context.create_program_with_source(&[""])?;
    let linked = unsafe {
        program.build_with_callback(&[], None, on_object, data)?;
        program.compile_with_callback(&[], None, &[], &[], on_object, data)?;
        context.link_program_with_callback(&[], None, &[&program], on_object, data)?
    };
    assert_eq!(heard.0.take(), args![program.as_raw(), program.as_raw(), linked.as_raw()]);
    Ok(())
}

#[test]
fn destructors_get_their_objects_children_first() -> Result<()> {
    let (driver, heard) = (Driver::new(), Heard::default());
    let (context, data) = (driver.context(), heard.as_user_data());
    let (memory, program) = (buffer(&context, 4), context.create_program_with_source(&[""])?);
    unsafe {
        context.set_destructor_callback(on_object, data)?;
        memory.set_destructor_callback(on_object, data)?;
        program.set_release_callback(on_object, data)?;
    }
    let expected = args![memory.as_raw(), program.as_raw(), context.as_raw()];
    drop((context, memory, program));
    assert_eq!(heard.0.take(), expected);
    Ok(())
}

#[test]
fn a_context_callback_gets_the_message_and_its_data() -> Result<()> {
    type Notify = unsafe extern "system" fn(*const c_char, *const c_void, usize, *mut c_void);
    unsafe extern "system" fn on_error(text: *const c_char, info: *const c_void, size: usize, user_data: *mut c_void) {
        unsafe { Heard::add(user_data, args![CStr::from_ptr(text).to_str().unwrap(), info, size]) }
    }
    let (driver, heard) = (Driver::new(), Heard::default());
    driver.intercept("clCreateContext", |call| unsafe {
        let notify = mem::transmute::<*mut c_void, Notify>(call.pointer("pfn_notify"));
        notify(c"on fire".as_ptr(), ptr::without_provenance(64), 3, call.pointer("user_data"));
        None
    });
    let (platform, device) = (driver.platform(), driver.device());
    unsafe { platform.create_context_with_callback(&Default::default(), &[&device], on_error, heard.as_user_data())? };
    assert_eq!(heard.0.take(), args!["on fire", 64, 3]);
    Ok(())
}

#[test]
fn a_freeing_callback_gets_the_queue_and_the_pointers() -> Result<()> {
    unsafe extern "system" fn free(queue: sys::cl_command_queue, len: u32, list: *mut *mut c_void, data: *mut c_void) {
        let pointers = unsafe { slice::from_raw_parts(list, len as usize) }.iter().map(|pointer| (*pointer).into());
        unsafe { Heard::add(data, args![queue, List(pointers.collect())]) }
    }
    let (driver, heard) = (Driver::new(), Heard::default());
    let (queue, pointers) = (driver.queue(), [16, 32].map(ptr::without_provenance_mut));
    unsafe { queue.enqueue().svm_free_with_callback(&pointers, free, heard.as_user_data())? };
    assert_eq!(heard.0.take(), args![queue.as_raw(), [16, 32]]);
    Ok(())
}

#[test]
fn a_native_kernel_goes_with_its_block_of_arguments() -> Result<()> {
    extern "system" fn native(_: *mut c_void) {}
    let driver = Driver::new();
    let (queue, memory, mut block) = (driver.queue(), buffer(&driver.context(), 4), [0_u64; 2]);
    let (native, start): (extern "system" fn(_), _) = (native, block.as_mut_ptr().cast::<c_void>());
    let place = start.wrapping_byte_add(8).cast_const();
    unsafe { queue.enqueue().native_kernel(native, start, 16, &[&memory], &[place])? };
    let expected = args![queue.as_raw(), native as usize, start, 16, 1, [memory.as_raw()], [place], 0, Null, Null];
    assert_eq!(driver.last("clEnqueueNativeKernel").args, expected);
    Ok(())
}
