//! Flags against the bitflags crate, and open enums.

use clad::types::{ChannelOrder, DeviceType, MapFlags, Status, Version};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

bitflags::bitflags! {
    #[derive(Clone, Copy)]
    struct Oracle: u64 {
        const CL_MAP_READ = 1;
        const CL_MAP_WRITE = 2;
        const CL_MAP_WRITE_INVALIDATE_REGION = 4;
    }
}

/// The result of every method and operator, on either type.
macro_rules! results {
    ($flags:ty, $first:expr, $second:expr) => {{
        let (a, b) = (<$flags>::from_bits_retain($first), <$flags>::from_bits_retain($second));
        let changed = |change: fn(&mut $flags, $flags)| {
            let mut flags = a;
            change(&mut flags, b);
            flags
        };
        let values = [
            [<$flags>::empty(), <$flags>::all(), <$flags>::from_bits_truncate($first), [a, b].into_iter().collect()],
            [a | b, a & b, a ^ b, a - b],
            [a.union(b), a.intersection(b), a.symmetric_difference(b), a.difference(b)],
            [changed(|a, b| *a |= b), changed(|a, b| *a &= b), changed(|a, b| *a ^= b), changed(|a, b| *a -= b)],
            [changed(<$flags>::insert), changed(<$flags>::remove), changed(<$flags>::toggle), !a],
            [
                changed(|a, b| a.set(b, true)),
                changed(|a, b| a.set(b, false)),
                changed(|a, b| a.extend(b)),
                a.complement(),
            ],
        ];
        (
            values.map(|row| row.map(|flags| flags.bits())),
            [a.is_empty(), a.is_all(), a.contains(b), a.intersects(b), <$flags>::from_bits($first).is_some()],
            a.iter().map(|flag| flag.bits()).collect::<Vec<_>>(),
            a.iter_names().map(|(name, flag)| (name, flag.bits())).collect::<Vec<_>>(),
            a.iter_names().map(|(name, _)| <$flags>::from_name(name).map(|flag| flag.bits())).collect::<Vec<_>>(),
            format!("{a:b} {a:o} {a:#x} {a:08X}"),
        )
    }};
}

fn bits() -> impl Strategy<Value = u64> {
    prop_oneof![0..8_u64, 0..32_u64, any::<u64>()]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn flags_act_as_bitflags_does(first in bits(), second in bits()) {
        prop_assert_eq!(results!(MapFlags, first, second), results!(Oracle, first, second));
    }
}

#[test]
fn flags_print_their_c_names_and_other_bits_as_a_number() {
    let texts = [0, 2, 3, 0x41, 0xC0].map(|bits| format!("{:?}", MapFlags::from_bits_retain(bits)));
    assert_eq!(texts, ["0", "CL_MAP_WRITE", "CL_MAP_READ | CL_MAP_WRITE", "CL_MAP_READ | 0x40", "0xc0"]);
    assert_eq!(format!("{:?}", DeviceType::ALL), "CL_DEVICE_TYPE_ALL");
    assert_eq!(format!("{:?}", DeviceType::CPU | DeviceType::GPU), "CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU");
    assert_eq!((MapFlags::default(), MapFlags::from_name("READ")), (MapFlags::empty(), None));
}

#[test]
fn enums_know_their_c_names_and_values() {
    assert_eq!((ChannelOrder::RGBA.as_raw(), ChannelOrder::from_raw(0x10B5).name()), (0x10B5, Some("CL_RGBA")));
    assert_eq!(format!("{:?} {:?}", ChannelOrder::RGBA, ChannelOrder::from_raw(3)), "CL_RGBA ChannelOrder(3)");
    assert_eq!(Status::from_raw(-61).to_string(), "CL_INVALID_BUFFER_SIZE (-61)");
    assert_eq!(format!("{:?}", Status::from_raw(-1001)), "CL_PLATFORM_NOT_FOUND_KHR");
}

#[test]
fn versions_are_packed_and_ordered_as_in_c() {
    let version = Version::new(3, 1, 7);
    assert_eq!((version.as_raw(), version.to_string().as_str()), (3 << 22 | 1 << 12 | 7, "3.1.7"));
    assert!(Version::V2_2 < Version::V3_0 && Version::V3_1 < version);
}
