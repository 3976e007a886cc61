//! Each kind of parameter, and each way to launch.

use std::thread;

use clad::image::D3;
use clad::kernel::Local;
use clad::replay::Recording;
use clad::types::{AddressingMode, ChannelOrder, ChannelType, FilterMode, ImageFormat};
use clad::{Buffer, Image, Queue, Sampler};
use clad_tests::bindings::everyday::*;

use super::queue_and_program;

#[test]
#[ignore = "needs an OpenCL driver"]
fn structs_and_enums_pass_by_value_and_in_memory() {
    let (queue, program) = queue_and_program();
    let particle = |x, mass| Particle { position: [x, 0.0, 0.0, -x].into(), mass, ..Default::default() };
    let mut particles = Buffer::from_slice(&queue, &[particle(1.0, 2.0), particle(2.0, 3.0)]).unwrap();
    let arguments =
        WeighArgs { particles: &mut particles, operand: particle(10.0, 4.0), operation: Operation::MULTIPLY };
    // SAFETY: there is a particle for each work-item.
    unsafe { WeighKernel::new(&program).unwrap().launch(&queue, 2, arguments) }.unwrap();
    assert_eq!(particles.to_vec(&queue).unwrap(), [particle(11.0, 8.0), particle(12.0, 12.0)]);
}

#[test]
fn padding_is_neither_shown_nor_compared() {
    let filled = Particle { _padding_1: [0xFF; 12], ..Default::default() };
    assert_eq!(filled, Particle::default());
    assert_ne!(filled, Particle { mass: 1.0, ..filled });
    assert_eq!(format!("{filled:?}"), "Particle { position: [0.0, 0.0, 0.0, 0.0], mass: 0.0 }");
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn a_packed_struct_with_a_union_keeps_its_fields() {
    let (queue, program) = queue_and_program();
    let mut member = MessageAnonymous1::default();
    *member.word_mut() = 0x0707_0707;
    assert_eq!(member.bytes(), &[7; 4]);
    let sent = Message { anonymous_1: Unaligned(member), pair: Unaligned([1.0, 9.0].into()), ..Default::default() };
    let mut message = Buffer::from_slice(&queue, &[sent]).unwrap();
    // SAFETY: the kernel touches one message.
    unsafe { AnswerKernel::new(&program).unwrap().launch(&queue, 1, AnswerArgs { message: &mut message }) }.unwrap();
    let corners = Unaligned([MessageCorners::default(), MessageCorners { x: 0, y: 9 }]);
    assert_eq!(message.to_vec(&queue).unwrap(), [Message { kind: 7, corners, ..sent }]);
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn eighteen_arguments_arrive_in_order() {
    let (queue, program) = queue_and_program();
    let mut out = Buffer::zeroed(&queue, 17).unwrap();
    let arguments = ManyArgs {
        r#as: &mut out,
        r#type: 0,
        self_: 1,
        r#fn: 2,
        Self_: 3,
        r#gen: 4,
        r#match: 5,
        r#in: 6,
        crate_: 7,
        N: 8.0,
        n: 9.0,
        r#loop: [0, 10].into(),
        r#move: [0.0, 0.0, 11.0].into(),
        __: 12,
        args: 13,
        params: 14,
        r#mod: 15,
        r#ref: 16,
    };
    // SAFETY: the kernel writes 17 elements.
    unsafe { ManyKernel::new(&program).unwrap().launch(&queue, 1, arguments) }.unwrap();
    assert_eq!(out.to_vec(&queue).unwrap(), Vec::from_iter(0..17));
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn the_required_group_size_applies_also_from_the_cache() {
    let queue = Queue::best().unwrap();
    let folder = tempfile::tempdir().unwrap();
    for is_cached in [false, true] {
        // SAFETY: only clad writes to the folder.
        let program = unsafe { builder().build_cached(&queue.context().unwrap(), folder.path()) }.unwrap();
        assert_eq!(program.is_from_cache(), is_cached);
        let values = Buffer::from_slice(&queue, &Vec::from_iter(0..16)).unwrap();
        let mut sums = Buffer::zeroed(&queue, 2).unwrap();
        let arguments = SumGroupsArgs { values: &values, tile: Local::new(GROUP as usize), sums: &mut sums };
        // SAFETY: there is a value and a place in the tile for each work-item, and a sum for each group.
        unsafe { SumGroupsKernel::new(&program).unwrap().launch(&queue, 16, arguments) }.unwrap();
        assert_eq!(sums.to_vec(&queue).unwrap(), [28, 92]);
    }
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn images_may_have_any_pixels() {
    let (queue, program) = queue_and_program();
    let format = ImageFormat::new(ChannelOrder::RGBA, ChannelType::UNSIGNED_INT8);
    let volume = Image::<u32, D3>::from_slice(&queue, format, [1, 1, 2], &[0, 0x0505_0505]).unwrap();
    let mut picture = Image::<[u8; 4]>::zeroed(&queue, format, [1, 1]).unwrap();
    let sampler = Sampler::new(&queue, false, AddressingMode::CLAMP_TO_EDGE, FilterMode::NEAREST).unwrap();
    let arguments = CopyLayerArgs { volume: &volume, sampler: &sampler, layer: 1, picture: &mut picture };
    // SAFETY: the one work-item writes the one pixel.
    unsafe { CopyLayerKernel::new(&program).unwrap().launch(&queue, [1, 1], arguments) }.unwrap();
    assert_eq!(picture.to_vec(&queue).unwrap(), [[5; 4]]);
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn a_kernel_can_be_bound_recorded_and_shared() {
    let (queue, program) = queue_and_program();
    let mut scale = ScaleKernel::new(&program).unwrap();
    let shared = ScaleKernel::shared(&program).unwrap();
    let mut values = Buffer::from_slice(&queue, &[1.0]).unwrap();
    let mut recording = Recording::new(&queue).unwrap();
    // SAFETY: the one work-item of each launch touches the one element.
    unsafe {
        scale.bind(&queue, ScaleArgs { factor: 2.0, values: &mut values }).unwrap().launch(&queue, 1).unwrap();
        recording.append().launch(&scale, 1, ScaleArgs { factor: 3.0, values: &mut values }).unwrap();
        recording.replay(&queue).unwrap();
        recording.replay(&queue).unwrap();
        let launch = || shared.launch(&queue, 1, ScaleArgs { factor: 5.0, values: &mut values });
        thread::scope(|scope| scope.spawn(launch).join().unwrap()).unwrap();
    }
    assert_eq!(values.to_vec(&queue).unwrap(), [90.0]);
}

mod needs_pipes {
    use clad::kernel::NdRange;
    use clad::memory::Pipe;
    use clad::vector::Float4;
    use clad_tests::bindings::version_2::{self, *};

    use super::{Buffer, Queue};

    #[test]
    #[ignore = "needs an OpenCL driver with pipes"]
    fn packets_pass_between_kernels() {
        let queue = Queue::best().unwrap();
        let program = version_2::build(&queue.context().unwrap()).unwrap();
        version_2::EveryImageKernel::new(&program).unwrap();
        let mut produce = ProduceKernel::new(&program).unwrap();
        let mut consume = ConsumeKernel::new(&program).unwrap();
        let mut packets = Pipe::new(&queue, 8).unwrap();
        let mut ids = Pipe::new(&queue, 8).unwrap();
        let mut sum = Buffer::zeroed(&queue, 1).unwrap();
        // SAFETY: the kernels use their pipes and one integer.
        unsafe {
            produce.launch(&queue, 4, ProduceArgs { packets: &mut packets, ids: &mut ids }).unwrap();
            consume.launch(&queue, 4, ConsumeArgs { packets: &packets, sum: &mut sum }).unwrap();
        }
        assert_eq!(sum.to_vec(&queue).unwrap(), [6]);
    }

    #[test]
    #[ignore = "needs an OpenCL driver with pipes"]
    fn packets_of_each_type_keep_their_values() {
        let queue = Queue::best().unwrap();
        let program = version_2::build(&queue.context().unwrap()).unwrap();
        let mut produce = ProduceKernel::new(&program).unwrap();
        let mut convert = ConvertKernel::new(&program).unwrap();
        let mut drain = DrainKernel::new(&program).unwrap();
        let mut packets = Pipe::new(&queue, 8).unwrap();
        let mut ids = Pipe::new(&queue, 8).unwrap();
        let mut bytes = Pipe::new(&queue, 8).unwrap();
        let mut points = Pipe::new(&queue, 8).unwrap();
        let mut out = Buffer::zeroed(&queue, 3).unwrap();
        // SAFETY: three packets pass through each pipe, and `drain` writes an element for each.
        unsafe {
            // Packets keep their order only if each launch has one work-item.
            for id in [5, 6, 7] {
                let range = NdRange::new([1]).offset([id]);
                produce.launch(&queue, range, ProduceArgs { packets: &mut packets, ids: &mut ids }).unwrap();
            }
            let arguments = ConvertArgs { packets: &packets, ids: &ids, bytes: &mut bytes, points: &mut points };
            convert.launch(&queue, 1, arguments).unwrap();
            drain.launch(&queue, 1, DrainArgs { bytes: &bytes, points: &points, out: &mut out }).unwrap();
        }
        let expected = [5.0, 6.0, 7.0].map(|id| Float4::from([id, 0.5, id, -id]));
        assert_eq!(out.to_vec(&queue).unwrap(), expected);
    }
}

mod needs_fp16 {
    use std::array;

    use clad::vector::{Half, Half4};
    use clad_tests::bindings::halves::{self, ApplyArgs, ApplyKernel, EchoArgs, EchoKernel, Transform};

    use super::{Buffer, Queue};

    /// A half that a conversion to an integer would change.
    fn numbered(index: usize) -> Half {
        Half::from_f32(index as f32 + 0.25)
    }

    fn half4(lanes: [f32; 4]) -> Half4 {
        lanes.map(Half::from_f32).into()
    }

    #[test]
    #[ignore = "needs an OpenCL driver with cl_khr_fp16"]
    fn halves_and_their_vectors_pass_by_value() {
        let queue = Queue::best().unwrap();
        let program = halves::build(&queue.context().unwrap()).unwrap();
        let mut out = Buffer::zeroed(&queue, 25).unwrap();
        let arguments = EchoArgs {
            first: numbered(0),
            between: -1,
            second: numbered(2),
            two: [3, 4].map(numbered).into(),
            three: [5, 6, 7].map(numbered).into(),
            wide: numbered(8).to_f32(),
            sixteen: array::from_fn(|lane| numbered(9 + lane)).into(),
            out: &mut out,
        };
        // SAFETY: the kernel writes 25 elements.
        unsafe { EchoKernel::new(&program).unwrap().launch(&queue, 1, arguments) }.unwrap();
        let mut expected: [Half; 25] = array::from_fn(numbered);
        expected[1] = Half::from_f32(-1.0);
        assert_eq!(out.to_vec(&queue).unwrap(), expected);
    }

    #[test]
    #[ignore = "needs an OpenCL driver with cl_khr_fp16"]
    fn a_struct_of_halves_passes_by_value() {
        let queue = Queue::best().unwrap();
        let program = halves::build(&queue.context().unwrap()).unwrap();
        let mut values = Buffer::from_slice(&queue, &[half4([2.0; 4]), half4([-4.0; 4])]).unwrap();
        let offset = half4([10.0, 20.0, 30.0, 40.0]);
        let transform = Transform { tag: 3, scale: Half::from_f32(1.5), offset, ..Default::default() };
        let arguments = ApplyArgs { transform, bias: Half::from_f32(0.25), values: &mut values };
        // SAFETY: there is a value for each work-item.
        unsafe { ApplyKernel::new(&program).unwrap().launch(&queue, 2, arguments) }.unwrap();
        let expected = [half4([13.75, 23.75, 33.75, 43.75]), half4([4.75, 14.75, 24.75, 34.75])];
        assert_eq!(values.to_vec(&queue).unwrap(), expected);
    }
}
