//! What can go wrong. Each becomes the message of a `DeviceException`.

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Why a device cannot be opened.
    #[error("{0}")]
    Unavailable(String),
    #[error("the device has too little free memory for {0}")]
    OutOfMemory(String),
    #[error("{0}")]
    Driver(String),
    #[error("the GPU's context is dead, and only a new process can use the GPU again: {0}")]
    ContextDead(String),
    #[error("cannot load the kernel's code: {0}")]
    BadCode(String),
    #[error("A barrier or a Warp call can never be reached by all its threads: {0}")]
    Deadlock(String),
    #[error("the {0} is closed")]
    Closed(&'static str),
    #[error("a mapped buffer or segment reaches past the end of its file, which has been cut short")]
    FileCutShort,
    /// The caller broke a method's contract.
    #[error("{0}")]
    Misuse(String),
    #[error("cannot start the device's threads: {0}")]
    Threads(#[from] rayon::ThreadPoolBuildError),
    #[error(transparent)]
    Image(#[from] kernel_image::ImageError),
    #[error("cannot read a running class: {0}")]
    ClassFile(class_file::Error),
    #[error("a call into the JVM failed: {0}")]
    Jni(#[from] jni::errors::Error),
}
