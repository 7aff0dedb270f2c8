use crate::bench::Bench;
use kernel_image::Shape;
use sassafras::{Error, Target};
use std::time::Duration;

crate::on_each_device!(
    every_index_runs_once,
    an_endless_kernel_stops,
    closing_a_stream_stops_its_kernel,
    recursion_gets_its_stack,
    bad_code_is_refused,
    bad_launches_are_refused,
);

const A_MOMENT: Duration = Duration::from_millis(20);

fn every_index_runs_once(bench: &mut Bench) {
    let lines = [1, 31, 257, 1_000_003].map(|width| (Shape::Line, [width, 1]));
    // The last needs a grid that is higher than a GPU allows.
    let planes = [[1, 1], [33, 7], [1001, 1003], [100_000, 2], [1, 70_000], [17, 600_000]];
    for (shape, size) in lines.into_iter().chain(planes.map(|size| (Shape::Plane, size))) {
        let out = bench.start(&bench.load("add_index", shape), size, 5, 0).unwrap();
        assert!(bench.stream.wait(Duration::from_secs(600)).unwrap());
        assert!(bench.stream.kernel_time().unwrap() > Duration::ZERO);
        let count = size[0] * size[1];
        assert!(bench.download_words(out, count).into_iter().eq(5..count + 5), "{size:?}");
    }
}

fn an_endless_kernel_stops(bench: &mut Bench) {
    // More threads than a GPU holds at once.
    bench.start(&bench.load("spin", Shape::Line), [1 << 21, 1], 0, 0).unwrap();
    assert!(!bench.stream.wait(A_MOMENT).unwrap());
    assert!(matches!(bench.stream.kernel_time(), Err(Error::Misuse(_))));
    bench.stream.stop().unwrap();
    assert!(bench.stream.wait(Duration::ZERO).unwrap());

    let out = bench.start(&bench.load("add_index", Shape::Line), [2, 1], 5, 0).unwrap();
    assert_eq!(bench.download_words(out, 2), [5, 6]);
}

#[test]
fn a_kernel_that_waits_for_threads_stops() {
    let bench = Bench::cpu();
    let spin = bench.load("spin", Shape::Line);
    let mut others: Vec<_> = (0..3).map(|_| Bench::on(bench.device.clone(), bench.target)).collect();
    for other in &mut others {
        other.start(&spin, [1000, 1], 0, 0).unwrap();
    }
    for other in others.iter_mut().rev() {
        assert!(!other.stream.wait(A_MOMENT).unwrap());
        other.stream.stop().unwrap();
    }
}

fn closing_a_stream_stops_its_kernel(bench: &mut Bench) {
    let mut other = Bench::on(bench.device.clone(), bench.target);
    other.start(&bench.load("spin", Shape::Line), [1 << 21, 1], 0, 0).unwrap();
    drop(other);
    let out = bench.start(&bench.load("add_index", Shape::Line), [2, 1], 5, 0).unwrap();
    assert_eq!(bench.download_words(out, 2), [5, 6]);
}

fn recursion_gets_its_stack(bench: &mut Bench) {
    let recurse = bench.load("recurse", Shape::Line);
    let largest = bench.device.max_stack_bytes().unwrap();
    for stack_bytes in [8 << 10, largest, 8 << 10] {
        let depth = stack_bytes / 512;
        let out = bench.start(&recurse, [40, 1], depth, stack_bytes).unwrap();
        assert_eq!(bench.download_words(out, 40), [(0..=depth).fold(0, u32::wrapping_add); 40]);
    }
}

fn bad_code_is_refused(bench: &mut Bench) {
    assert!(bench.device.load(&bench.variant("absent", Shape::Line)).is_err());

    let mut variant = bench.variant("spin", Shape::Line);
    variant.ptx = variant.ptx.replace("ld.volatile", "nonsense");
    variant.cpu_object.truncate(100);
    let Err(Error::BadCode(cause)) = bench.device.load(&variant) else { panic!("it was not refused") };
    assert!(bench.target == Target::Cpu || cause.contains("nonsense"), "{cause}");
}

fn bad_launches_are_refused(bench: &mut Bench) {
    let line = bench.load("add_index", Shape::Line);
    for size in [[0, 1], [4, 2]] {
        assert!(matches!(bench.start(&line, size, 0, 0), Err(Error::Misuse(_))));
    }
    let mut variant = bench.variant("add_index", Shape::Line);
    variant.parameters.pop();
    let cause = bench.start(&bench.device.load(&variant).unwrap(), [1, 1], 0, 0).unwrap_err();
    assert_eq!(cause.to_string(), "the kernel takes 1 parameters, not 2");
}

#[test]
fn a_failed_index_ends_its_chunk_and_lets_lower_ones_finish() {
    let mut bench = Bench::cpu();
    let fail_at = bench.load("fail_at", Shape::Plane);
    for failing in [0, 1, 54_321, 999_999] {
        let out = bench.start(&fail_at, [1000, 1000], failing, 0).unwrap();
        let ran = bench.download_words(out, 1_000_000);
        assert_eq!(ran.iter().position(|&mark| mark == 0), Some(failing as usize));
    }
    // Indices 6 and 7 share a chunk with the one that fails.
    let out = bench.start(&fail_at, [1 << 20, 1], 5, 0).unwrap();
    assert_eq!(bench.download_words(out, 8), [1, 1, 1, 1, 1, 0, 0, 0]);
}

#[test]
fn objects_are_linked() {
    let mut bench = Bench::cpu();
    let program = bench.load("link_everything", Shape::Line);
    for (number, expected) in [(4, "hell.hell..."), (5, "linke.linke....")] {
        let out = bench.start(&program, [1, 1], number, 0).unwrap();
        assert_eq!(bench.download(out, expected.len(), 1), expected.as_bytes());
    }
}
