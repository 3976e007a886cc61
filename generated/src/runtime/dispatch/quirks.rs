//! The known faults of particular drivers, in one table.
//!
//! This is the only code that looks at who made a driver. The rest asks for a quirk by name. A check that refuses only
//! invalid calls needs no quirk, and runs on every driver. docs/safety.md lists both kinds.

/// The drivers that have quirks.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Driver {
    /// Intel's runtime for processors.
    IntelCpu,
    /// Any other of Intel's platforms and devices.
    Intel,
    Nvidia,
    Oclgrind,
    /// With its major version.
    Pocl(u32),
    Other,
}

impl Driver {
    /// `version` is a text such as `OpenCL 3.0 PoCL 7.1 Linux`.
    pub(super) fn of_platform(version: &str, vendor: &str) -> Self {
        let mut words_after_number = version.split([' ', '.']).skip(3);
        match words_after_number.next() {
            Some("CUDA") => Self::Nvidia,
            Some("(Oclgrind") => Self::Oclgrind,
            Some("PoCL" | "pocl") => {
                let major = words_after_number.next().and_then(|major| major.parse().ok());
                Self::Pocl(major.unwrap_or(0))
            }
            _ if vendor.starts_with("Intel") => Self::Intel,
            _ => Self::Other,
        }
    }

    /// The driver of one of the platform's devices.
    pub(super) fn for_device(self, is_cpu: bool) -> Self {
        if self == Self::Intel && is_cpu { Self::IntelCpu } else { self }
    }
}

/// Defines [`Quirks`] from rows of a name and a pattern of the drivers that have it.
macro_rules! quirks {
    ($($(#[$doc:meta])* $name:ident: $drivers:pat,)*) => {
        /// The faults of a device's driver. A context, and whatever is made from it, has those of any of its devices.
        #[derive(Clone, Copy, PartialEq)]
        pub(crate) struct Quirks {
            $($(#[$doc])* pub $name: bool,)*
        }

        impl Quirks {
            pub(super) fn of(driver: Driver) -> Self {
                use Driver::*;
                Self { $($name: matches!(driver, $drivers),)* }
            }

            pub(super) fn union(self, other: Self) -> Self {
                Self { $($name: self.$name || other.$name,)* }
            }
        }
    };
}

quirks! {
    /// Fault: a context does not retain its sub-devices, and its commands and queues use them after they are freed.
    /// Remedy: a sub-device that has had a context or a queue is never released.
    contexts_do_not_retain_sub_devices: Pocl(_),

    /// Fault: `cl_pocl_content_size` works, but no device lists it.
    /// Remedy: a context takes the extension from its platform's list.
    content_size_is_listed_on_platform: Pocl(_),

    /// Fault: `cl_khr_command_buffer` is reported at revision 1.0.0, which has not been published.
    /// Remedy: it counts as 0.9.5, whose signatures it has.
    command_buffers_misreport_revision: IntelCpu,

    /// Fault: a context's error callback gets its user data in the place of `private_info`.
    /// Remedy: the callback reads it from there.
    error_callback_swaps_arguments: Oclgrind,

    /// Fault: a queue that was made without profiling gives times all the same.
    /// Remedy: the tracer leaves the queue as it is, so that a program which asks for them still gets them.
    #[cfg_attr(not(feature = "trace"), allow(dead_code))]
    every_queue_records_times: Oclgrind,

    /// Fault: a flush runs the commands, so it never returns while one waits for a user event.
    /// Remedy: dropping a queue does not flush it. Nor does an owned transfer while a command waits for a user event.
    flush_waits_for_commands: Oclgrind,

    /// Fault: if an out-of-order queue is released while a command runs or has only just ended, a thread of the driver
    /// waits for itself, and commands of other queues never run.
    /// Remedy: another thread releases such a queue once it has been idle for half a second.
    busy_out_of_order_queues_hang_on_release: IntelCpu,

    /// Fault: in an out-of-order queue, each pending run of a command buffer makes the next far slower to enqueue.
    /// Remedy: a recording for such a queue enqueues its commands again.
    #[cfg_attr(not(feature = "experimental"), allow(dead_code))]
    out_of_order_command_buffers_stall: Pocl(7..),

    /// Fault: each run of a command buffer leaks about 2 kB for each of its commands.
    /// Remedy: a recording enqueues its commands again.
    #[cfg_attr(not(feature = "experimental"), allow(dead_code))]
    command_buffers_leak: IntelCpu,

    /// Fault: a command buffer retains the address of its copy of a sampler argument, and so writes beyond that copy.
    /// Remedy: a recording with such a launch enqueues its commands again.
    #[cfg_attr(not(feature = "experimental"), allow(dead_code))]
    samplers_in_command_buffers_crash: Pocl(7..),

    /// Fault: enqueueing a command buffer takes room on the caller's stack for each of its commands.
    /// Remedy: a recording of over 8,192 commands enqueues them again.
    #[cfg_attr(not(feature = "experimental"), allow(dead_code))]
    long_command_buffers_overflow_stack: Pocl(7..),

    /// Fault: a launch does not retain its samplers, and reads them when it starts.
    /// Remedy: a typed or recorded launch keeps them until it has ended.
    launches_do_not_retain_samplers: Pocl(_),

    /// Fault: if an event is released just after its callback, the driver's thread frees it, and can then deadlock with a
    /// thread that frees or maps memory.
    /// Remedy: the context keeps such an event for at least half a second.
    freeing_events_after_callbacks_hangs: Nvidia,

    /// Fault: in an out-of-order queue, a barrier with a wait list lets later commands pass the barriers before it.
    /// Remedy: each of clad's own barriers also waits for the one before it.
    barriers_replace_earlier_ones: Pocl(_),

    /// Fault: `clEnqueueWaitForEvents` ends the process.
    /// Remedy: it is refused.
    waiting_in_a_queue_aborts: Pocl(..7),

    /// Fault: a buffer beyond the device's limit is allocated anyway, and a failure throws a C++ exception.
    /// Remedy: the size is checked first.
    oversized_buffers_throw: Oclgrind,

    /// Fault: a local size of 0 in the first axis is not refused. The driver chooses a size itself.
    /// Remedy: a typed launch does not refuse it either, since programs may rely on that.
    first_local_size_may_be_zero: Pocl(..7),

    /// Fault: kernels use host memory where it lies, and crash if it is less aligned than their parameter's type.
    /// Remedy: such a launch is refused.
    kernels_crash_on_unaligned_host_memory: Pocl(_),

    /// Fault: a command on a buffer that uses host memory can crash while other contexts come and go, if their buffers
    /// have used the same pages.
    /// Remedy: `from_vec` copies its memory.
    host_buffers_race_with_other_contexts: Nvidia,

    /// Fault: if host memory is not aligned to `CL_DEVICE_MEM_BASE_ADDR_ALIGN`, filling a sub-buffer of it fails.
    /// Remedy: the fill names the parent buffer.
    host_sub_buffer_fills_fail: IntelCpu,

    /// Fault: a launch that lists unified shared memory fails, unless the kernel may also reach all memory of that kind.
    /// Remedy: the kernel is allowed that while it has such a list.
    listed_usm_needs_access_flags: IntelCpu,

    /// Fault: copying a box or pixels to or from a sub-buffer follows a null pointer.
    /// Remedy: the copy names the parent buffer.
    sub_buffer_copies_crash: Pocl(..7),

    /// Fault: a buffer that has sub-buffers is freed too early if it is released while a command uses it.
    /// Remedy: in a context of one device, a buffer gets a sub-buffer of all of its bytes before any other.
    hidden_sub_buffers_outlive_parent: Pocl(7..),

    /// Fault: a command on a buffer can use one of its sub-buffers while another thread, maybe the driver's, frees that.
    /// Remedy: a view is freed only when it has no command, and none on its buffer is being enqueued. Any other
    /// sub-buffer is freed with its buffer.
    freeing_sub_buffers_races_with_parent: Pocl(7..),

    /// Fault: filling a 1D buffer image, or copying it to or from a buffer, follows a null pointer.
    /// Remedy: the command goes to the image's buffer.
    buffer_images_crash: Pocl(..7),

    /// Fault: a launch whose only memory object is a 1D buffer image follows a null pointer.
    /// Remedy: a typed or recorded launch is refused.
    launches_with_only_a_buffer_image_crash: Pocl(3),

    /// Fault: a copy between two layers of one image array reads the wrong layer, or is taken for an overlap.
    /// Remedy: the pixels go through a temporary image.
    copies_between_layers_fail: Nvidia | IntelCpu | Intel,

    /// Fault: a copy between a buffer and any layer of a 1D image array but the first is refused.
    /// Remedy: unaligned host pixels of such an array go to the driver directly, which takes them.
    buffer_copies_miss_1d_layers: Nvidia,

    /// Fault: a kernel's list of indirect shared virtual memory cannot be emptied. If it loses an entry while a launch
    /// waits for a user event, the last release of the context hangs.
    /// Remedy: a launch with such a list is of a clone of the kernel, whose list never changes.
    changing_svm_lists_hangs: Nvidia,

    /// Fault: after a fill of shared virtual memory, the context and its threads are never freed.
    /// Remedy: the memory is filled by copies.
    svm_fills_leak_context: Nvidia,

    /// Fault: `clSVMAlloc` fails now and then while other threads call the driver, although there is memory.
    /// Remedy: a failed allocation is tried again several times.
    svm_allocations_fail_at_random: Nvidia,

    /// Fault: a word among the build options that is no option is taken for the input file.
    /// Remedy: such options are refused.
    stray_option_words_crash: Oclgrind,

    /// Fault: a header's name overflows a fixed buffer.
    /// Remedy: a name of over 512 bytes is refused.
    long_header_names_overflow: Pocl(_),

    /// Fault: with `-cl-kernel-arg-info`, a kernel without parameters does not assemble.
    /// Remedy: a build that fails is tried again without that option.
    arg_info_breaks_empty_kernels: Nvidia,

    /// Fault: build logs ignore `#line`.
    /// Remedy: the places in the log of a failed build are rewritten.
    logs_ignore_line_directives: Nvidia | Oclgrind,

    /// Fault: a program that has kernels is built again, which frees their code.
    /// Remedy: such a build is refused.
    rebuild_ignores_kernels: Oclgrind,

    /// Fault: a program is built again while a released kernel of it still runs, which frees its code.
    /// Remedy: each launch keeps its event, and a build is refused until all have ended.
    rebuild_ignores_running_kernels: IntelCpu,

    /// Fault: a build with the same options as the last is skipped, although a specialization constant has changed.
    /// Remedy: a program from SPIR-V is first built with other options.
    rebuild_ignores_new_constants: IntelCpu,

    /// Fault: building an executable again that was linked or loaded from a binary aborts the process.
    /// Remedy: such a build is refused.
    rebuild_without_source_aborts: Pocl(_),

    /// Fault: while another process builds the same source, a binary can lack its bitcode. Loading it aborts the process.
    /// Remedy: the cache does not save such a binary.
    binaries_can_lack_bitcode: Pocl(..6),

    /// Fault: listing the kernels of a program that has none crashes.
    /// Remedy: that is refused.
    listing_no_kernels_crashes: Nvidia,
}
