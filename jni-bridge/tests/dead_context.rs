//! A hardware fault ends the GPU's use for the whole process, so this test has a process of its own.

use kernel_image::{Shape, Traces, Variant};
use sassafras::{Device, Error, Launch, Memory, Stream, Target};

const FAULTING_PTX: &str = "
    .version 6.3
    .target sm_75
    .address_size 64
    .visible .entry fault(.param .u64 block, .param .u64 width, .param .u64 height) { trap; }";

#[test]
#[ignore = "it needs a GPU"]
fn after_a_fault_every_call_says_that_the_context_is_dead() {
    let device = Device::open(Target::Gpu(0)).unwrap();
    let variant = Variant {
        separate_arrays: false,
        native_order: false,
        mapping: Default::default(),
        block_schedules: Vec::new(),
        shape: Shape::Line,
        parameters: vec![],
        allocates: false,
        collects: false,
        has_private_heap: false,
        recursive: false,
        heap_frames: false,
        may_hand_back: false,
        blocks: Default::default(),
        traces: Traces::default(),
        entry: "fault".into(),
        ptx: FAULTING_PTX.into(),
        cpu_object: vec![],
    };
    let program = &device.load(&variant).unwrap();
    let block = device.allocate(Memory::Device, 4).unwrap();
    let mut stream = Stream::open(&device).unwrap();
    // SAFETY: the kernel touches no memory.
    let launched = unsafe {
        stream.launch(&Launch {
            program,
            block,
            first: 0,
            width: 1,
            height: 1,
            grid: None,
            parameters: &[],
            stack_bytes: 0,
            timed: true,
            is_index_by_index: false,
        })
    };

    let outcomes = [
        launched.and_then(|()| stream.finish()),
        device.allocate(Memory::Device, 1 << 20).map(drop),
        device.load(&variant).map(drop),
        Device::open(Target::Gpu(0)).map(drop),
    ];
    for outcome in outcomes {
        assert!(matches!(&outcome, Err(Error::ContextDead(fault)) if fault.contains("CUDA_ERROR_")), "{outcome:?}");
    }
}
