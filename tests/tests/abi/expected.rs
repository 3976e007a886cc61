//! Where `sys` differs from the headers, and why.

use std::collections::BTreeSet;

use wildmatch::WildMatch;

use crate::Item;
use crate::c_side::Headers;
use crate::claims::Kind::{self, *};

struct Difference {
    /// C conditions, any of which shows that these headers do not differ on this target.
    unless: &'static [&'static str],
    kinds: &'static [Kind],
    /// Each of these differs in each of `kinds` that applies to it. `*` stands for any text.
    names: &'static [&'static str],
}

const DIFFERENCES: &[Difference] = &[
    // These shift into the sign bit of C's `int`. `sys` has the same bits, as a positive number.
    Difference {
        unless: &[],
        kinds: &[Value],
        names: &[
            "CL_AVC_ME_SKIP_BLOCK_8x8_3_BACKWARD_ENABLE_INTEL",
            "CL_AVC_ME_SKIP_BLOCK_8x8_BACKWARD_ENABLE_INTEL",
            "CL_AVC_ME_SKIP_BLOCK_8x8_DUAL_ENABLE_INTEL",
        ],
    },
    // C makes the bare 0xFFFFFFFF an `unsigned int`, but it is a value of the 64-bit `cl_device_type`.
    Difference { unless: &[], kinds: &[ValueType], names: &["CL_DEVICE_TYPE_ALL"] },
    // The headers give these slots a type only on Windows.
    Difference {
        unless: &["_WIN32"],
        kinds: &[FieldType],
        names: &["cl_icd_dispatch.*D3D1*", "cl_icd_dispatch.*DX9*"],
    },
    // OpenCL 3.1 adds a slot.
    Difference {
        unless: &["CL_VERSION_3_1"],
        kinds: &[Size, Offset, FieldType],
        names: &["cl_icd_dispatch", "cl_icd_dispatch.clGetKernelSuggestedLocalWorkSize"],
    },
    // Revision 0.9.5 of cl_khr_command_buffer gives each recording command a list of properties.
    Difference {
        unless: &["DECLARED(cl_command_properties_khr)"],
        kinds: &[Signature, Slot],
        names: &[
            "clCommandBarrierWithWaitListKHR",
            "clCommandCopyBufferKHR",
            "clCommandCopyBufferRectKHR",
            "clCommandCopyBufferToImageKHR",
            "clCommandCopyImageKHR",
            "clCommandCopyImageToBufferKHR",
            "clCommandFillBufferKHR",
            "clCommandFillImageKHR",
            "clCommandSVMMemcpyKHR",
            "clCommandSVMMemFillKHR",
        ],
    },
    // cl_khr_command_buffer_mutable_dispatch now takes arrays of structs where it took a chain.
    Difference {
        unless: &["DECLARED(cl_command_buffer_update_type_khr)"],
        kinds: &[Value, Signature, Slot, Size, Offset],
        names: &[
            "CL_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR",
            "clUpdateMutableCommandsKHR",
            "cl_mutable_dispatch_config_khr",
            "cl_mutable_dispatch_config_khr.*",
        ],
    },
    // The oldest headers leave CL_CALLBACK off its callback, which matters only on 32-bit Windows.
    Difference {
        unless: &["SAME(void (*)(void), void (CL_CALLBACK *)(void))", "DECLARED(clSetMemObjectDestructorAPPLE_fn)"],
        kinds: &[Signature, Slot],
        names: &["clSetMemObjectDestructorAPPLE"],
    },
];

/// Those of the compared items that must differ, given these headers and this target.
pub(crate) fn differences<'a>(headers: &Headers, compared: &'a BTreeSet<Item>) -> BTreeSet<&'a Item> {
    let mut holds = headers.evaluate(DIFFERENCES.iter().flat_map(|it| it.unless.iter().copied())).into_iter();
    let mut expected = BTreeSet::new();
    for difference in DIFFERENCES {
        let excuses: Vec<_> = holds.by_ref().take(difference.unless.len()).collect();
        if !excuses.contains(&true) {
            let covered: Vec<_> = compared.iter().filter(|item| difference.covers(item)).collect();
            assert!(!covered.is_empty(), "expected.rs lists {:?}, but none was compared", difference.names);
            expected.extend(covered);
        }
    }
    expected
}

impl Difference {
    fn covers(&self, (kind, name): &Item) -> bool {
        self.kinds.contains(kind) && self.names.iter().any(|pattern| WildMatch::new(pattern).matches(name))
    }
}
