//! Finds the cause of the statuses that drivers most often give for kernels.

use super::argument::Target;
use crate::info::{KernelWorkGroupInfo, ProgramInfo};
use crate::types::Status;
use crate::{Error, Program};

#[cold]
pub(super) fn lookup(error: Error, program: &Program, name: &str) -> Error {
    let cause = match error.status() {
        Some(Status::INVALID_KERNEL_NAME) => program.info(ProgramInfo::KERNEL_NAMES).ok().map(|names| {
            let names = if names.is_empty() { "none" } else { &names };
            format!("there is no kernel `{name}`; the program has {names}")
        }),
        Some(Status::INVALID_PROGRAM_EXECUTABLE) => Some("the program has not been built".to_owned()),
        _ => None,
    };
    error.explained(cause)
}

#[cold]
pub(super) fn launch(error: Error, target: Target<'_>, global: &[usize], local: Option<&[usize]>) -> Error {
    match (error.status(), local) {
        (Some(Status::INVALID_WORK_GROUP_SIZE), Some(local)) => error.explained(group_fault(target, global, local)),
        _ => error,
    }
}

fn group_fault(target: Target<'_>, global: &[usize], local: &[usize]) -> Option<String> {
    let device = target.queue.device().ok()?;
    let required = target.kernel.work_group_info(Some(&device), KernelWorkGroupInfo::COMPILE_WORK_GROUP_SIZE).ok()?;
    let limit = target.kernel.work_group_info(Some(&device), KernelWorkGroupInfo::WORK_GROUP_SIZE).ok()?;
    let (mut items, mut divides) = (1_usize, true);
    for axis in 0..local.len() {
        items = items.saturating_mul(local[axis]);
        divides &= global[axis].checked_rem(local[axis]) == Some(0);
    }
    let required = required.as_slice();
    if required[0] != 0 && !required.starts_with(local) {
        Some(format!("the local size is {local:?}, but the kernel requires {required:?}"))
    } else if items > limit {
        Some(format!("the local size {local:?} exceeds the kernel's limit of {limit} work-items on this device"))
    } else if !divides {
        Some(format!("the local size {local:?} does not divide the global size {global:?}"))
    } else {
        None
    }
}
