//! One launch's queue of work on a device.

use crate::backend::{Columns, Direction, Launch, Memory, Program, Queue, Signals, USUAL_PARAMETERS};
use crate::device::RunningKernel;
use crate::{Device, Error, HostArray, Result, lock, transfer};
use kernel_image::{Shape, abi};
use smallvec::SmallVec;
use std::mem::ManuallyDrop;
use std::sync::Arc;
use std::time::Duration;

/// Work is done in the order of the calls, and is certain to be done once `wait` has returned true. Dropping a stream
/// stops its kernel and waits.
pub struct Stream {
    queue: ManuallyDrop<Box<dyn Queue>>,
    /// The programs of the kernels that are not known to have ended.
    programs: Vec<Arc<Program>>,
    /// Those of its chain.
    linked: Vec<Arc<Program>>,
    running: Option<RunningKernel>,
    has_timed: bool,
    /// Whether its kernels are expected to take only microseconds, and are not worth timing.
    pub is_brief: bool,
    signals: Signals,
    device: Arc<Device>,
}

impl Stream {
    pub fn open(device: &Arc<Device>) -> Result<Self> {
        let queue = device.take_queue()?;
        let signals = Signals(device.allocate(Memory::Staging, abi::SIGNAL_BYTES as usize)?);
        signals.set(abi::SIGNAL_STOP, false);
        signals.set(abi::SIGNAL_ALARM, false);
        let (queue, device) = (ManuallyDrop::new(queue), device.clone());
        Ok(Self {
            queue,
            signals,
            programs: Vec::new(),
            linked: Vec::new(),
            running: None,
            has_timed: false,
            is_brief: false,
            device,
        })
    }

    /// # Safety
    /// The range is device memory that stays allocated until the work is done.
    pub unsafe fn zero(&mut self, address: u64, bytes: usize) -> Result<()> {
        if bytes == 0 {
            return Ok(());
        }
        // SAFETY: the caller's promise.
        unsafe { self.queue.zero(address, bytes) }
    }

    /// # Safety
    /// The ranges are device or staging memory, as the direction says, and do not overlap. The host leaves them alone
    /// until the work is done.
    pub unsafe fn copy(&mut self, direction: Direction, target: u64, source: u64, bytes: usize) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe {
            match (bytes, self.is_brief) {
                (0, _) => Ok(()),
                (_, true) => self.queue.copy_beside_kernel(direction, target, source, bytes),
                (_, false) => self.queue.copy(direction, target, source, bytes),
            }
        }
    }

    /// # Safety
    /// The descriptions are valid, and the host leaves them and all that they name alone until the work is done.
    pub unsafe fn move_columns(&mut self, columns: &Columns) -> Result<()> {
        // SAFETY: the caller's promise.
        if columns.count == 0 { Ok(()) } else { unsafe { self.queue.move_columns(columns) } }
    }

    /// Copies a whole array to the device, and waits.
    ///
    /// # Safety
    /// `target` is device memory with room for the array.
    pub unsafe fn upload_array(&mut self, target: u64, array: &dyn HostArray) -> Result<()> {
        self.finish()?;
        // SAFETY: the caller's promise.
        unsafe { transfer::upload(&self.device, target, array) }
    }

    /// Overwrites a whole array from the device, and waits.
    ///
    /// # Safety
    /// `source` is device memory of the array's size.
    pub unsafe fn download_array(&mut self, array: &dyn HostArray, source: u64) -> Result<()> {
        self.finish()?;
        // SAFETY: the caller's promise.
        unsafe { transfer::download(&self.device, array, source) }
    }

    /// Stores just the elements that differ between `source` and `snapshot`. Returns how many bytes of elements moved.
    ///
    /// # Safety
    /// `source` and `snapshot` are device memory of the array's size.
    pub unsafe fn write_back_array(&mut self, array: &dyn HostArray, source: u64, snapshot: u64) -> Result<usize> {
        // A GPU would fault.
        if !(source | snapshot).is_multiple_of(array.element_bytes() as u64) {
            return Err(Error::Misuse("an array on the device is not aligned to its elements".into()));
        }
        self.finish()?;
        // SAFETY: the caller's promise.
        unsafe { transfer::write_back(&self.device, array, source, snapshot) }
    }

    /// # Safety
    /// The launch block and the parameters are what the program expects, and all that they lead to stays allocated
    /// until the work is done.
    pub unsafe fn launch(&mut self, launch: &Launch) -> Result<()> {
        let words = words_of(launch, 0)?;
        self.programs.push(launch.program.clone());
        self.running.get_or_insert_with(|| self.device.start_kernel());
        // SAFETY: the caller's promise; `programs` keeps the program.
        self.device.making_room(|| unsafe { self.queue.launch(launch, &words, self.signals) })?;
        self.has_timed = launch.timed;
        Ok(())
    }

    /// Puts a kernel at a place in the stream's *chain*, or at its end. `distance` is how far before its launch block
    /// that of the kernel before it lies, or 0.
    pub fn link(&mut self, place: usize, distance: u32, launch: &Launch) -> Result<()> {
        let words = words_of(launch, distance)?;
        let needs_more = launch.stack_bytes > 0 || launch.grid.is_some_and(|grid| grid.cooperative);
        if needs_more || place > self.linked.len() || self.running.is_some() {
            return Err(Error::Misuse(format!("that kernel cannot be number {place} of the chain now")));
        }
        self.device.making_room(|| self.queue.link(place, launch, &words))?;
        self.linked.splice(place..self.linked.len().min(place + 1), [launch.program.clone()]);
        Ok(())
    }

    /// Queues all kernels of the chain at once. Those after one that fails or is stopped do nothing.
    ///
    /// # Safety
    /// As for [`Self::launch`], of each.
    pub unsafe fn launch_chain(&mut self) -> Result<()> {
        self.running.get_or_insert_with(|| self.device.start_kernel());
        self.has_timed = false;
        // SAFETY: the caller's promise; `linked` keeps the programs.
        self.device.making_room(|| unsafe { self.queue.launch_chain(self.signals) })
    }

    /// What other libraries know it by; 0 on the processor. Waiting for the stream waits for their work too.
    pub fn lend(&mut self) -> u64 {
        self.queue.lend()
    }

    /// Waits until all work is done or the time is up, and returns whether it is done.
    pub fn wait(&mut self, limit: Duration) -> Result<bool> {
        let done = self.queue.wait(limit)?;
        if done {
            self.running = None;
            self.programs.clear();
        }
        Ok(done)
    }

    pub fn finish(&mut self) -> Result<()> {
        self.wait(Duration::MAX).map(drop)
    }

    /// The address of the `abi::SIGNAL_` words, for the launch block. Any thread may use them while the stream is open.
    pub fn signals(&self) -> u64 {
        self.signals.0
    }

    /// Tells an unfinished kernel to give up, and waits until all work is done.
    pub fn stop(&mut self) -> Result<()> {
        self.ask_to_stop();
        self.finish()?;
        self.signals.set(abi::SIGNAL_STOP, false);
        Ok(())
    }

    /// The first half of [`Self::stop`].
    pub fn ask_to_stop(&mut self) {
        self.signals.set(abi::SIGNAL_STOP, true);
        self.queue.withdraw();
    }

    /// How long the last kernel ran.
    pub fn kernel_time(&mut self) -> Result<Duration> {
        if !self.has_timed || (self.running.is_some() && !self.wait(Duration::ZERO)?) {
            return Err(Error::Misuse("no timed kernel has ended on this stream".into()));
        }
        self.queue.kernel_time()
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        let usable = self.stop().is_ok();
        // SAFETY: the field is not used again.
        let mut queue = unsafe { ManuallyDrop::take(&mut self.queue) };
        queue.drop_chain();
        if usable {
            lock(&self.device.idle_queues).push(queue);
            // SAFETY: its work is done. The block is the pool's, so this cannot fail.
            unsafe { self.device.free(Memory::Staging, self.signals.0) }.ok();
        }
    }
}

/// All of the entry's parameters.
fn words_of(launch: &Launch, distance: u32) -> Result<SmallVec<[u64; USUAL_PARAMETERS]>> {
    check(launch)?;
    let pair = |upper: u32, lower: u32| u64::from(upper) << 32 | u64::from(lower);
    let fixed = [launch.block, pair(distance, launch.width), pair(launch.first, launch.height)];
    Ok(fixed.iter().chain(launch.parameters).copied().collect())
}

fn check(launch: &Launch) -> Result<()> {
    let Launch { program, width, height, parameters, .. } = *launch;
    let indices = u64::from(width) * u64::from(height);
    let fits_shape = match program.shape {
        Shape::Line => height == 1 && launch.grid.is_none(),
        Shape::Plane => launch.grid.is_none(),
        Shape::Grid => launch.grid.is_some_and(|grid| (grid.block_count() * grid.block_size(), 1) == (width, height)),
    };
    if !fits_shape || launch.extent().contains(&0) || !(1..=i32::MAX as u64).contains(&indices) {
        return Err(Error::Misuse(format!("a {:?} kernel cannot run {width} by {height} indices", program.shape)));
    }
    if parameters.len() != program.parameter_count {
        let (wanted, given) = (program.parameter_count, parameters.len());
        return Err(Error::Misuse(format!("the kernel takes {wanted} parameters, not {given}")));
    }
    Ok(())
}
