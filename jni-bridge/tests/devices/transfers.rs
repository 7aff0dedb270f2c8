use crate::bench::Bench;
use sassafras::RawArray;

crate::on_each_device!(
    arrays_go_up_and_come_down,
    only_changed_elements_are_written_back,
    only_changed_ranges_move,
    many_threads_share_a_device,
);

const ELEMENT_BYTES: [usize; 4] = [1, 2, 4, 8];

/// Around a mask's word, a block of the comparing kernel, and one and many chunks.
fn lengths(element_bytes: usize) -> [usize; 11] {
    let chunk = (1 << 20) / element_bytes;
    [0, 1, 31, 32, 33, 1000, 4097, chunk - 1, chunk, chunk + 1, 9 * chunk + 77]
}

fn scramble(seed: usize) -> usize {
    let mixed = (seed + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 32
}

fn noise(bytes: usize, seed: usize) -> Vec<u8> {
    (0..bytes).map(|index| scramble(index + seed) as u8).collect()
}

/// Changes one bit of some elements on the device, and every element on the host, as other threads might. Checks that
/// write-back replaces just the former, and returns how many bytes it moved.
fn write_back(bench: &mut Bench, element_bytes: usize, length: usize, changes: impl Fn(usize) -> bool) -> usize {
    let before = noise(length * element_bytes, length);
    let mut after = before.clone();
    // The bytes around the array must not change either.
    let margin = 64;
    let mut host: Vec<u8> = [vec![1; margin], before.iter().map(|byte| !byte).collect(), vec![2; margin]].concat();
    let mut expected = host.clone();
    for index in (0..length).filter(|&index| changes(index)) {
        let element = &mut after[index * element_bytes..][..element_bytes];
        element[index % element_bytes] ^= 1 << (index % 7);
        expected[margin + index * element_bytes..][..element_bytes].copy_from_slice(element);
    }
    let (source, snapshot) = (bench.upload(&after, element_bytes), bench.upload(&before, element_bytes));
    let array = RawArray::new(&mut host[margin..margin + before.len()], element_bytes);
    // SAFETY: both blocks have the array's size.
    let moved = unsafe { bench.stream.write_back_array(&array, source, snapshot) }.unwrap();
    assert!(host == expected, "{length} elements of {element_bytes} bytes");
    moved
}

fn arrays_go_up_and_come_down(bench: &mut Bench) {
    let cases = ELEMENT_BYTES.into_iter().flat_map(|size| lengths(size).map(|length| (size, length)));
    for (element_bytes, length) in cases.chain([(4, (50 << 20) + 3)]) {
        let contents = noise(length * element_bytes, 1);
        let address = bench.upload(&contents, element_bytes);
        let actual = bench.download(address, contents.len(), element_bytes);
        assert!(actual == contents, "{length} elements of {element_bytes} bytes");
    }
}

fn only_changed_elements_are_written_back(bench: &mut Bench) {
    for element_bytes in ELEMENT_BYTES {
        for length in lengths(element_bytes) {
            assert_eq!(write_back(bench, element_bytes, length, |_| false), 0);
            assert_eq!(write_back(bench, element_bytes, length, |_| true), length * element_bytes);
            for one_in in [2, 300] {
                write_back(bench, element_bytes, length, |index| scramble(index).is_multiple_of(one_in));
            }
            write_back(bench, element_bytes, length, |index| index != length / 2);
        }
    }
    // The largest chunks, of the narrowest elements, fill the buffers to their ends.
    write_back(bench, 1, 100 << 20, |index| index % 1000 != 500);
}

fn only_changed_ranges_move(bench: &mut Bench) {
    let length = 5 << 20;
    assert_eq!(write_back(bench, 4, length, |index| index == 0 || index == length - 1), 8);
    assert_eq!(write_back(bench, 2, length, |index| (1_000_003..3_000_003).contains(&index)), 4_000_000);
    assert_eq!(write_back(bench, 8, length, |index| index == 45 || index == 54), 80);
}

fn many_threads_share_a_device(bench: &mut Bench) {
    let (device, target) = (&bench.device, bench.target);
    std::thread::scope(|scope| {
        for thread in 0..6 {
            scope.spawn(move || {
                let mut own = Bench::on(device.clone(), target);
                write_back(&mut own, 4, (2 << 20) + thread, |index| scramble(index + thread).is_multiple_of(3));
            });
        }
    });
}
