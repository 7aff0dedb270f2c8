//! The native methods of `DeviceStream`. The Java methods' contracts are what makes the addresses valid.

use super::array::JavaArray;
use super::devices::{DEVICES, OpenDevice};
use super::handles::Handles;
use super::{native, unsigned};
use crate::backend::{Columns, USUAL_PARAMETERS};
use crate::{Grid, Launch, Result, Stream, lock, transfer};
use jni::objects::{JIntArray, JLongArray, JObject};
use jni::sys::{jboolean, jchar, jint, jlong};
use smallvec::{SmallVec, smallvec};
use std::sync::{Arc, Mutex};
use std::time::Duration;

static STREAMS: Handles<OpenStream> = Handles::new("stream");

struct OpenStream {
    stream: Mutex<Stream>,
    owner: Arc<OpenDevice>,
}

fn with<T>(handle: jlong, action: impl FnOnce(&mut Stream) -> Result<T>) -> Result<T> {
    action(&mut lock(&STREAMS.get(handle)?.stream))
}

native!(fn DeviceStream.open(_, device: jlong) -> jlong {
    let owner = DEVICES.get(device)?;
    Ok(STREAMS.insert(OpenStream { stream: Mutex::new(Stream::open(&owner.device)?), owner }))
});

native!(fn DeviceStream.queueZero(_, stream: jlong, address: u64, bytes: jlong) -> () {
    // SAFETY: the Java method's contract.
    with(stream, |stream| unsafe { stream.zero(address, unsigned(bytes)?) })
});

native!(fn DeviceStream.queueCopy(_, stream: jlong, target: u64, source: u64, bytes: jlong) -> () {
    // SAFETY: the Java method's contract.
    with(stream, |stream| unsafe { stream.copy(target, source, unsigned(bytes)?) })
});

native!(fn DeviceStream.queueUpload(_, stream: jlong, target: u64, staging: u64, bytes: jlong) -> () {
    // SAFETY: the Java method's contract.
    with(stream, |stream| unsafe { stream.upload(target, staging, unsigned(bytes)?) })
});

native!(fn DeviceStream.queueDownload(_, stream: jlong, staging: u64, source: u64, bytes: jlong) -> () {
    // SAFETY: the Java method's contract.
    with(stream, |stream| unsafe { stream.download(staging, source, unsigned(bytes)?) })
});

native!(fn DeviceStream.queueColumns(_, stream: jlong, descriptions: u64, count: jint, table: u64, go_down: jboolean) -> () {
    let columns = Columns { descriptions, count: unsigned(count)?, table, go_down };
    // SAFETY: the Java method's contract.
    with(stream, |stream| unsafe { stream.move_columns(&columns) })
});

native!(fn DeviceStream.uploadElements(
    env, stream: jlong, target: u64, array: JObject<'a>, kind: jchar, first: jint, length: jint,
) -> () {
    // SAFETY: the Java method's contract; it takes the kind from the array, and checks the range.
    with(stream, |stream| unsafe { stream.upload_array(target, &JavaArray::new(env, &array, kind, first, length)?) })
});

native!(fn DeviceStream.downloadElements(
    env, stream: jlong, array: JObject<'a>, kind: jchar, first: jint, length: jint, source: u64,
) -> () {
    // SAFETY: the Java method's contract; it takes the kind from the array, and checks the range.
    with(stream, |stream| unsafe { stream.download_array(&JavaArray::new(env, &array, kind, first, length)?, source) })
});

native!(fn DeviceStream.writeBackElements(
    env, stream: jlong, array: JObject<'a>, kind: jchar, first: jint, length: jint, source: u64, snapshot: u64,
) -> jlong {
    // SAFETY: the Java method's contract; it takes the kind from the array, and checks the range.
    with(stream, |stream| unsafe {
        Ok(stream.write_back_array(&JavaArray::new(env, &array, kind, first, length)?, source, snapshot)? as jlong)
    })
});

native!(fn DeviceStream.storeChangedElements(
    env, array: JObject<'a>, kind: jchar, first: jint, length: jint, source: u64, snapshot: u64,
) -> () {
    // SAFETY: the Java method's contract; it takes the kind from the array, and checks the range.
    unsafe { transfer::store_changes(&JavaArray::new(env, &array, kind, first, length)?, source, snapshot) }
});

native!(fn DeviceStream.queueLaunch(
    env, stream: jlong, program: jlong, block: u64, first: jint, width: jint, height: jint, grid: JIntArray<'a>,
    parameters: JLongArray<'a>, stack: jint,
) -> () {
    let mut words: SmallVec<[jlong; USUAL_PARAMETERS]> = smallvec![0; parameters.len(env)?];
    parameters.get_region(env, 0, &mut words)?;
    let open = STREAMS.get(stream)?;
    let mut stream = lock(&open.stream);
    let launch = Launch {
        program: &open.owner.programs.get(program)?,
        block,
        first: unsigned(first)?,
        width: unsigned(width)?,
        height: unsigned(height)?,
        grid: if grid.is_null() { None } else { Some(read_grid(env, &grid)?) },
        parameters: &words.into_iter().map(i64::cast_unsigned).collect::<SmallVec<[u64; USUAL_PARAMETERS]>>(),
        stack_bytes: unsigned(stack)?,
        timed: !stream.is_brief,
    };
    // SAFETY: the Java method's contract.
    unsafe { stream.launch(&launch) }
});

fn read_grid(env: &mut jni::Env, array: &JIntArray) -> Result<Grid> {
    let mut numbers = [0; 8];
    array.get_region(env, 0, &mut numbers)?;
    let [x, y, z, width, height, depth, shared_bytes, cooperative] = numbers.map(i32::cast_unsigned);
    Ok(Grid { blocks: [x, y, z], threads: [width, height, depth], shared_bytes, cooperative: cooperative != 0 })
}

native!(fn DeviceStream.awaitIdle(_, stream: jlong, nanos: jlong) -> jboolean {
    let limit = if nanos == jlong::MAX { Duration::MAX } else { Duration::from_nanos(unsigned(nanos)?) };
    with(stream, |stream| stream.wait(limit))
});

native!(fn DeviceStream.setBrief(_, stream: jlong, is_brief: jboolean) -> () {
    lock(&STREAMS.get(stream)?.stream).is_brief = is_brief;
    Ok(())
});

native!(fn DeviceStream.signalsOf(_, stream: jlong) -> jlong {
    with(stream, |stream| Ok(stream.signals() as jlong))
});

native!(fn DeviceStream.askKernelToStop(_, stream: jlong) -> () {
    lock(&STREAMS.get(stream)?.stream).ask_to_stop();
    Ok(())
});

native!(fn DeviceStream.stopKernel(_, stream: jlong) -> () {
    with(stream, Stream::stop)
});

native!(fn DeviceStream.kernelNanosOf(_, stream: jlong) -> jlong {
    Ok(with(stream, Stream::kernel_time)?.as_nanos() as jlong)
});

native!(fn DeviceStream.closeStream(_, stream: jlong) -> () {
    STREAMS.close(stream);
    Ok(())
});
