//! The calls that go wrong in each real driver, written apart from clad's own table of quirks.

use clad::sys;

use super::call::{Arg, Call};
use super::memory::{MAX_ALLOCATION, sizes};
use super::pose::Pose::{self, IntelCpu, IntelGpu, Nvidia, Oclgrind, Pocl3, Pocl7};
use super::state::{Object, Outcome, State};

/// The name of a quirk, the drivers that have it, and whether a call meets it.
type DriverFault = (&'static str, &'static [Pose], fn(&State, &Call) -> bool);

const DRIVER_FAULTS: &[DriverFault] = &[
    ("contexts_do_not_retain_sub_devices", &[Pocl3, Pocl7], frees_device_of_live_context),
    ("flush_waits_for_commands", &[Oclgrind], flushes_waiting_commands),
    ("waiting_in_a_queue_aborts", &[Pocl3], |_, call| call.command == "clEnqueueWaitForEvents"),
    ("oversized_buffers_throw", &[Oclgrind], creates_oversized_buffer),
    ("kernels_crash_on_unaligned_host_memory", &[Pocl3, Pocl7], launches_on_unaligned_host_memory),
    ("host_buffers_race_with_other_contexts", &[Nvidia], creates_buffer_in_host_memory),
    ("host_sub_buffer_fills_fail", &[IntelCpu], fills_unaligned_sub_buffer),
    ("sub_buffer_copies_crash", &[Pocl3], copies_box_of_sub_buffer),
    ("buffer_images_crash", &[Pocl3], fills_or_copies_buffer_image),
    ("launches_with_only_a_buffer_image_crash", &[Pocl3], launches_with_only_a_buffer_image),
    ("copies_between_layers_fail", &[IntelCpu, IntelGpu, Nvidia], copies_between_layers),
    ("buffer_copies_miss_1d_layers", &[Nvidia], copies_later_1d_layer_with_buffer),
    ("changing_svm_lists_hangs", &[Nvidia], changes_svm_list),
    ("svm_fills_leak_context", &[Nvidia], |_, call| call.command == "clEnqueueSVMMemFill"),
    ("stray_option_words_crash", &[Oclgrind], has_stray_option_word),
    ("long_header_names_overflow", &[Pocl3, Pocl7], has_long_header_name),
    ("rebuild_ignores_kernels", &[Oclgrind], builds_program_with_kernels),
    ("rebuild_ignores_running_kernels", &[IntelCpu], builds_program_with_released_kernels),
    ("rebuild_ignores_new_constants", &[IntelCpu], repeats_build_after_new_constant),
    ("rebuild_without_source_aborts", &[Pocl3, Pocl7], builds_linked_program),
    ("listing_no_kernels_crashes", &[Nvidia], lists_no_kernels),
];

/// The fake does not know the types of a kernel's parameters, and takes each for a `float16`.
const PARAMETER_ALIGNMENT: usize = 64;
/// `CL_DEVICE_MEM_BASE_ADDR_ALIGN`, in bytes.
const BASE_ALIGNMENT: usize = 128;
const LONGEST_HEADER_NAME: usize = 512;

impl State {
    pub(super) fn check_driver_faults(&mut self, call: &Call) -> Outcome {
        for (quirk, drivers, is_met) in DRIVER_FAULTS {
            if drivers.contains(&self.faults_of) && is_met(self, call) {
                return self.fault(call, quirk);
            }
        }
        Ok(())
    }

    /// The kernels of a program, with those that only a command keeps alive.
    pub(super) fn kernels_of(&self, program: usize) -> impl Iterator<Item = &Object> {
        self.objects.values().filter(move |object| object.kind == "Kernel" && object.parents.contains(&program))
    }

    fn memory_in(&self, call: &Call) -> impl Iterator<Item = &Object> {
        call.handles_of_kind("Mem").into_iter().map(|handle| &self.objects[&handle])
    }

    fn has_image_of_type(&self, call: &Call, image_type: u32) -> bool {
        self.memory_in(call).any(|memory| memory.storage.image_type == image_type)
    }
}

fn is_copy_between_image_and_buffer(call: &Call) -> bool {
    matches!(call.command, "clEnqueueCopyImageToBuffer" | "clEnqueueCopyBufferToImage")
}

fn is_build(call: &Call) -> bool {
    matches!(call.command, "clBuildProgram" | "clCompileProgram")
}

fn frees_device_of_live_context(state: &State, call: &Call) -> bool {
    if call.command != "clReleaseDevice" {
        return false;
    }
    let handle = call.first_handle();
    let device = &state.objects[&handle];
    let is_in_context = state.objects.values().any(|other| other.kind == "Context" && other.devices.contains(&handle));
    is_in_context && device.references == 1 && !device.is_permanent
}

fn flushes_waiting_commands(state: &State, call: &Call) -> bool {
    call.command == "clFlush" && state.has_pending_commands(call.first_handle())
}

fn creates_oversized_buffer(_: &State, call: &Call) -> bool {
    call.command == "clCreateBuffer" && call.size("size") > MAX_ALLOCATION
}

fn launches_on_unaligned_host_memory(state: &State, call: &Call) -> bool {
    let is_unaligned = |argument: &usize| {
        let Some(Object { storage, .. }) = state.objects.get(argument) else { return false };
        storage.is_of_host && !storage.start.is_multiple_of(PARAMETER_ALIGNMENT)
    };
    call.command == "clEnqueueNDRangeKernel" && state.argument_objects(call).iter().any(is_unaligned)
}

fn creates_buffer_in_host_memory(_: &State, call: &Call) -> bool {
    call.command.starts_with("clCreateBuffer") && call.word("flags") & sys::CL_MEM_USE_HOST_PTR != 0
}

fn fills_unaligned_sub_buffer(state: &State, call: &Call) -> bool {
    let is_unaligned =
        |memory: &Object| memory.made_by == "clCreateSubBuffer" && !memory.storage.start.is_multiple_of(BASE_ALIGNMENT);
    call.command == "clEnqueueFillBuffer" && state.memory_in(call).any(is_unaligned)
}

fn copies_box_of_sub_buffer(state: &State, call: &Call) -> bool {
    let copies_box = call.command == "clEnqueueCopyBufferRect" || is_copy_between_image_and_buffer(call);
    copies_box && state.memory_in(call).any(|memory| memory.made_by == "clCreateSubBuffer")
}

fn fills_or_copies_buffer_image(state: &State, call: &Call) -> bool {
    let fills_or_copies = call.command == "clEnqueueFillImage" || is_copy_between_image_and_buffer(call);
    fills_or_copies && state.has_image_of_type(call, sys::CL_MEM_OBJECT_IMAGE1D_BUFFER)
}

fn launches_with_only_a_buffer_image(state: &State, call: &Call) -> bool {
    if call.command != "clEnqueueNDRangeKernel" {
        return false;
    }
    let [only] = state.argument_objects(call)[..] else { return false };
    state.objects.get(&only).is_some_and(|object| object.storage.image_type == sys::CL_MEM_OBJECT_IMAGE1D_BUFFER)
}

fn copies_between_layers(state: &State, call: &Call) -> bool {
    if call.command != "clEnqueueCopyImage" || call.word("src_image") != call.word("dst_image") {
        return false;
    }
    let layer_axis = match state.objects[&call.size("src_image")].storage.image_type {
        sys::CL_MEM_OBJECT_IMAGE1D_ARRAY => 1,
        sys::CL_MEM_OBJECT_IMAGE2D_ARRAY => 2,
        _ => return false,
    };
    sizes::<3>(call, "src_origin")[layer_axis] != sizes::<3>(call, "dst_origin")[layer_axis]
}

fn copies_later_1d_layer_with_buffer(state: &State, call: &Call) -> bool {
    if !is_copy_between_image_and_buffer(call) || !state.has_image_of_type(call, sys::CL_MEM_OBJECT_IMAGE1D_ARRAY) {
        return false;
    }
    let [_, first_layer] = sizes(call, if call.has("src_origin") { "src_origin" } else { "dst_origin" });
    let [_, layers] = sizes(call, "region");
    first_layer + layers > 1
}

fn changes_svm_list(state: &State, call: &Call) -> bool {
    let lists_svm = |call: &Call| {
        call.command == "clSetKernelExecInfo" && call.word("param_name") == sys::CL_KERNEL_EXEC_INFO_SVM_PTRS.into()
    };
    // The last recorded call is this one.
    let mut earlier_calls = state.calls.iter().rev().skip(1);
    lists_svm(call) && earlier_calls.any(|earlier| lists_svm(earlier) && earlier.first_handle() == call.first_handle())
}

fn has_stray_option_word(_: &State, call: &Call) -> bool {
    if !is_build(call) {
        return false;
    }
    let options = call.arg("options").text();
    let mut previous = "";
    for word in options.split_whitespace() {
        if !word.starts_with('-') && !matches!(previous, "-D" | "-I") {
            return true;
        }
        previous = word;
    }
    false
}

fn has_long_header_name(_: &State, call: &Call) -> bool {
    if call.command != "clCompileProgram" {
        return false;
    }
    let Arg::List(names) = call.arg("header_include_names") else { return false };
    names.iter().any(|name| name.text().len() > LONGEST_HEADER_NAME)
}

fn builds_program_with_kernels(state: &State, call: &Call) -> bool {
    is_build(call) && state.kernels_of(call.first_handle()).next().is_some()
}

fn builds_program_with_released_kernels(state: &State, call: &Call) -> bool {
    is_build(call) && state.kernels_of(call.first_handle()).any(|kernel| kernel.references == 0)
}

fn repeats_build_after_new_constant(state: &State, call: &Call) -> bool {
    if call.command != "clBuildProgram" {
        return false;
    }
    let mut has_new_constant = false;
    // The last recorded call is this one.
    for earlier in state.calls.iter().rev().skip(1) {
        match earlier.command {
            "clSetProgramSpecializationConstant" if earlier.first_handle() == call.first_handle() => {
                has_new_constant = true;
            }
            "clBuildProgram" if earlier.first_handle() == call.first_handle() => {
                return has_new_constant && earlier.arg("options").text() == call.arg("options").text();
            }
            _ => {}
        }
    }
    false
}

fn builds_linked_program(state: &State, call: &Call) -> bool {
    call.command == "clBuildProgram" && state.objects[&call.first_handle()].made_by == "clLinkProgram"
}

fn lists_no_kernels(state: &State, call: &Call) -> bool {
    let asks_names =
        call.command == "clGetProgramInfo" && call.word("param_name") == sys::CL_PROGRAM_KERNEL_NAMES.into();
    (asks_names || call.command == "clCreateKernelsInProgram") && state.kernel_names(call.first_handle()).is_empty()
}
