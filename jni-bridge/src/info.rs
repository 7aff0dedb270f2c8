//! What a device is. `java-mirror` reads this file.

#[derive(Clone, Debug)]
pub struct DeviceInfo {
    /// The maker's name for the card or the processor.
    pub name: String,
    /// 90 for sm_90; 0 for the processor.
    pub compute_capability: u32,
    pub memory_bytes: usize,
    /// Multiprocessors or cores.
    pub processors: u32,
    /// How many threads it runs at once, at most.
    pub resident_threads: u32,
    /// Why it cannot be opened.
    pub refusal: Option<String>,
}
