use crate::bench::Bench;
use sassafras::{Device, Direction, Error, Memory, Target};
use std::slice;

crate::on_each_device!(
    blocks_are_aligned_and_reused,
    too_much_is_out_of_memory,
    idle_blocks_make_room,
    zeroing_keeps_to_its_range,
    copies_keep_their_order,
    closing_frees_everything,
);

fn blocks_are_aligned_and_reused(bench: &mut Bench) {
    for memory in [Memory::Device, Memory::Staging] {
        for bytes in [0, 1, 257, 100_000, 5 << 20] {
            let address = bench.device.allocate(memory, bytes).unwrap();
            assert_eq!(address % 256, 0);
            // SAFETY: the block is unused.
            unsafe {
                bench.device.free(memory, address).unwrap();
                assert!(matches!(bench.device.free(memory, address), Err(Error::Misuse(_))));
            }
            assert_eq!(bench.device.allocate(memory, bytes).unwrap(), address);
            assert_ne!(bench.device.allocate(memory, bytes).unwrap(), address);
        }
    }
}

fn too_much_is_out_of_memory(bench: &mut Bench) {
    for bytes in [2 * bench.target.describe().unwrap().memory_bytes, usize::MAX] {
        assert!(matches!(bench.device.allocate(Memory::Device, bytes), Err(Error::OutOfMemory(_))));
    }
    let address = bench.upload(b"still works", 1);
    assert_eq!(bench.download(address, 11, 1), b"still works");
}

fn idle_blocks_make_room(bench: &mut Bench) {
    let tenth = bench.device.available_bytes().unwrap() / 10;
    let idle = bench.device.allocate(Memory::Device, 4 * tenth).unwrap();
    // SAFETY: the block is unused.
    unsafe { bench.device.free(Memory::Device, idle) }.unwrap();
    bench.device.allocate(Memory::Device, 7 * tenth).unwrap();
    assert!(bench.device.available_bytes().unwrap() < 4 * tenth);
}

fn zeroing_keeps_to_its_range(bench: &mut Bench) {
    for bytes in [0, 1, 4099, (9 << 20) + 5] {
        let mut expected = vec![7; bytes + 10];
        let address = bench.upload(&expected, 1);
        // SAFETY: the range lies in the block.
        unsafe { bench.stream.zero(address + 3, bytes) }.unwrap();
        expected[3..3 + bytes].fill(0);
        assert!(bench.download(address, expected.len(), 1) == expected, "{bytes} bytes");
    }
}

fn copies_keep_their_order(bench: &mut Bench) {
    for bytes in [0, 13, (9 << 20) + 1] {
        let [from, to] = [(); 2].map(|()| bench.device.allocate(Memory::Staging, bytes).unwrap());
        let [first, second] = [(); 2].map(|()| bench.device.allocate(Memory::Device, bytes).unwrap());
        let expected: Vec<u8> = (0..bytes).map(|index| (index % 251) as u8).collect();
        // SAFETY: all four blocks have this size, and the host leaves them alone while work is queued.
        let actual = unsafe {
            slice::from_raw_parts_mut(from as *mut u8, bytes).copy_from_slice(&expected);
            bench.stream.copy(Direction::Up, first, from, bytes).unwrap();
            bench.stream.copy(Direction::Within, second, first, bytes).unwrap();
            bench.stream.zero(first, bytes).unwrap();
            bench.stream.copy(Direction::Down, to, second, bytes).unwrap();
            bench.stream.finish().unwrap();
            slice::from_raw_parts(to as *const u8, bytes)
        };
        assert!(actual == expected, "{bytes} bytes");
    }
}

/// Without freeing, a GPU would run out of memory, and the process of address space.
fn closing_frees_everything(bench: &mut Bench) {
    let bytes = bench.device.available_bytes().unwrap() / 3;
    let mapped = || {
        let statistics = std::fs::read_to_string("/proc/self/statm").unwrap();
        4096 * statistics.split(' ').next().unwrap().parse::<usize>().unwrap()
    };
    let before = mapped();
    for _ in 0..30 {
        Device::open(bench.target).unwrap().allocate(Memory::Device, bytes).unwrap();
    }
    assert!(bench.target != Target::Cpu || mapped() < before + 15 * bytes);
}

#[test]
fn a_missing_gpu_is_refused_with_the_cause() {
    let cause = Device::open(Target::Gpu(999)).err().unwrap().to_string();
    assert!(cause.contains("no GPU 999") || cause.contains("NVIDIA driver"), "{cause}");
}
