//! Prints how fast a 1 GiB array of 32-bit elements moves each way. Usage: `transfer_rates [gpu|cpu]`.

use sassafras::{Device, Memory, RawArray, Result, Stream, Target};
use std::process::ExitCode;
use std::time::Instant;

const BYTES: usize = 1 << 30;
const ELEMENT_BYTES: usize = 4;
const RUNS: usize = 7;

fn main() -> ExitCode {
    let target = match std::env::args().nth(1).as_deref() {
        None | Some("gpu") => Target::Gpu(0),
        Some("cpu") => Target::Cpu,
        Some(_) => {
            eprintln!("usage: transfer_rates [gpu|cpu]");
            return ExitCode::from(2);
        }
    };
    measure(target).inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn measure(target: Target) -> Result<()> {
    println!("{}, 1 GiB, median of {RUNS} runs", target.describe()?.name);
    let device = Device::open(target)?;
    let mut stream = Stream::open(&device)?;
    let (current, snapshot) = (device.allocate(Memory::Device, BYTES)?, device.allocate(Memory::Device, BYTES)?);
    let mut host = vec![1u8; BYTES];

    let array = RawArray::new(&mut host, ELEMENT_BYTES);
    // SAFETY: both blocks have the array's size.
    unsafe {
        report("up", || stream.upload_array(snapshot, &array))?;
        report("down", || stream.download_array(&array, snapshot))?;
    }

    let patterns: [(&str, &dyn Fn(usize) -> bool); 3] = [
        ("write-back, all changed", &|_| true),
        ("write-back, half changed", &coin),
        ("write-back, none changed", &|_| false),
    ];
    for (label, changes) in patterns {
        let mut changed = vec![1u8; BYTES];
        for (index, element) in changed.chunks_exact_mut(ELEMENT_BYTES).enumerate() {
            element[0] += u8::from(changes(index));
        }
        host.fill(1);
        let array = RawArray::new(&mut host, ELEMENT_BYTES);
        // SAFETY: both blocks have the arrays' size.
        unsafe {
            stream.upload_array(current, &RawArray::new(&mut changed, ELEMENT_BYTES))?;
            report(label, || stream.write_back_array(&array, current, snapshot).map(drop))?;
        }
        assert!(host == changed, "the wrong elements were written back");
    }
    Ok(())
}

fn coin(index: usize) -> bool {
    let mixed = index.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 63 == 1
}

fn report(label: &str, mut transfer: impl FnMut() -> Result<()>) -> Result<()> {
    let mut rates = [0.0; RUNS];
    for rate in &mut rates {
        let start = Instant::now();
        transfer()?;
        *rate = BYTES as f64 / 1e9 / start.elapsed().as_secs_f64();
    }
    let first = rates[0];
    rates.sort_by(f64::total_cmp);
    println!("{label:<26}{:7.1} GB/s (first run {first:.1})", rates[RUNS / 2]);
    Ok(())
}
