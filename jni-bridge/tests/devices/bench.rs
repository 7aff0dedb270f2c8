//! A device with a stream, and safe ways to use them.

use kernel_image::{Parameter, Shape, Traces, Variant, abi};
use sassafras::{Device, Launch, Memory, Program, RawArray, Result, Stream, Target};
use std::process::Command;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

pub struct Bench {
    pub stream: Stream,
    pub device: Arc<Device>,
    pub target: Target,
    _gpu_turn: Option<MutexGuard<'static, ()>>,
}

impl Bench {
    pub fn cpu() -> Self {
        Self::on(Device::open(Target::Cpu).unwrap(), Target::Cpu)
    }

    /// Tests take turns, since some fill the card's memory or all its multiprocessors.
    pub fn gpu() -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let mut bench = Self::on(Device::open(Target::Gpu(0)).unwrap(), Target::Gpu(0));
        bench._gpu_turn = Some(turn);
        bench
    }

    pub fn on(device: Arc<Device>, target: Target) -> Self {
        Self { stream: Stream::open(&device).unwrap(), device, target, _gpu_turn: None }
    }

    /// Returns a new block with these contents, which start where an array's elements would.
    pub fn upload(&mut self, bytes: &[u8], element_bytes: usize) -> u64 {
        let offset = abi::ARRAY_DATA as usize;
        let address = self.device.allocate(Memory::Device, offset + bytes.len()).unwrap() + offset as u64;
        // SAFETY: the block has room.
        unsafe { self.stream.upload_array(address, &RawArray::new(&mut bytes.to_vec(), element_bytes)) }.unwrap();
        address
    }

    pub fn download(&mut self, address: u64, bytes: usize, element_bytes: usize) -> Vec<u8> {
        let mut contents = vec![0xdd; bytes];
        // SAFETY: tests pass what `upload` returned, and its size.
        unsafe { self.stream.download_array(&RawArray::new(&mut contents, element_bytes), address) }.unwrap();
        contents
    }

    pub fn download_words(&mut self, address: u64, count: u32) -> Vec<u32> {
        self.download(address, 4 * count as usize, 4).as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
    }

    pub fn variant(&self, entry: &str, shape: Shape) -> Variant {
        Variant {
            separate_arrays: false,
            native_order: false,
            mapping: Default::default(),
            block_schedules: Vec::new(),
            shape,
            parameters: vec![Parameter { slot: 0, fields: vec![], length: false, rows: Default::default() }; 2],
            allocates: false,
            collects: false,
            has_private_heap: false,
            recursive: false,
            heap_frames: false,
            may_hand_back: false,
            blocks: Default::default(),
            traces: Traces::default(),
            entry: entry.to_owned(),
            ptx: include_str!("kernels.ptx").to_owned(),
            cpu_object: if self.target == Target::Cpu { CPU_OBJECT.clone() } else { vec![] },
        }
    }

    pub fn load(&self, entry: &str, shape: Shape) -> Arc<Program> {
        self.device.load(&self.variant(entry, shape)).unwrap()
    }

    /// Starts a test kernel, and returns the address of its results, which are zero at first.
    pub fn start(&mut self, program: &Arc<Program>, size: [u32; 2], number: u32, stack_bytes: u32) -> Result<u64> {
        let [width, height] = size;
        let mut words = [u64::MAX, self.stream.signals()].map(u64::to_le_bytes).concat();
        words.resize(abi::LAUNCH_SLOTS as usize, 0);
        let block = self.upload(&words, 8);
        let out = self.upload(&vec![0; 4 * (width * height).max(16) as usize], 4);
        let launch = Launch {
            program,
            block,
            first: 0,
            width,
            height,
            grid: None,
            parameters: &[out, number.into()],
            stack_bytes,
            timed: true,
            is_index_by_index: false,
        };
        // SAFETY: the block and the parameters are what the test kernels take, and are never freed.
        unsafe { self.stream.launch(&launch) }.map(|()| out)
    }
}

static CPU_OBJECT: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("kernels.c"), include_str!("kernels.c")).unwrap();
    let flags = ["-c", "-O1", "-fPIC", "-fno-builtin", "-fno-stack-protector", "-U_FORTIFY_SOURCE", "kernels.c"];
    assert!(Command::new("cc").args(flags).current_dir(&folder).status().unwrap().success());
    std::fs::read(folder.path().join("kernels.o")).unwrap()
});
