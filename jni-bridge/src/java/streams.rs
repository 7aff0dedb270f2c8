//! The native methods of `DeviceStream`. The Java methods' contracts are what makes the addresses valid.

use super::array::JavaArray;
use super::devices::{DEVICES, OpenDevice};
use super::handles::Handles;
use super::{native, unsigned};
use crate::backend::{Columns, Direction, USUAL_PARAMETERS};
use crate::transfer::RawArray;
use crate::{Grid, Launch, Result, Stream, lock, transfer};
use jni::objects::{JIntArray, JLongArray, JObject};
use jni::sys::{jboolean, jchar, jint, jlong};
use jni::{Env, jni_sig, jni_str};
use smallvec::{SmallVec, smallvec};
use std::sync::{Arc, Mutex};
use std::time::Duration;

static STREAMS: Handles<OpenStream> = Handles::new("stream");

struct OpenStream {
    stream: Mutex<Stream>,
    owner: Arc<OpenDevice>,
}

fn with<T>(env: &mut Env, this: &JObject, action: impl FnOnce(&mut Stream) -> Result<T>) -> Result<T> {
    action(&mut lock(&STREAMS.get(env, this)?.stream))
}

native!(fn NativeDevice.newStream(env, this) -> jlong {
    let owner = DEVICES.get(env, &this)?;
    Ok(STREAMS.insert(OpenStream { stream: Mutex::new(Stream::open(&owner.device)?), owner }))
});

native!(fn DeviceStream.zero(env, this, address: u64, bytes: jlong) -> () {
    // SAFETY: the Java method's contract.
    with(env, &this, |stream| unsafe { stream.zero(address, unsigned(bytes)?) })
});

native!(fn DeviceStream.copy(env, this, target: u64, source: u64, bytes: jlong) -> () {
    // SAFETY: the Java method's contract.
    with(env, &this, |stream| unsafe { stream.copy(Direction::Within, target, source, unsigned(bytes)?) })
});

native!(fn DeviceStream.upload(env, this, target: u64, staging: u64, bytes: jlong) -> () {
    // SAFETY: the Java method's contract.
    with(env, &this, |stream| unsafe { stream.copy(Direction::Up, target, staging, unsigned(bytes)?) })
});

native!(fn DeviceStream.download(env, this, staging: u64, source: u64, bytes: jlong) -> () {
    // SAFETY: the Java method's contract.
    with(env, &this, |stream| unsafe { stream.copy(Direction::Down, staging, source, unsigned(bytes)?) })
});

native!(fn DeviceStream.queueColumns(env, this, descriptions: u64, count: jint, table: u64, go_down: jboolean) -> () {
    let columns = Columns { descriptions, count: unsigned(count)?, table, go_down };
    // SAFETY: the Java method's contract.
    with(env, &this, |stream| unsafe { stream.move_columns(&columns) })
});

native!(fn DeviceStream.uploadElements(
    env, this, target: u64, array: JObject<'a>, kind: jchar, first: jint, length: jint,
) -> () {
    // SAFETY: the Java method's contract; it takes the kind from the array, and checks the range.
    unsafe {
        let array = JavaArray::new(env, &array, kind, first, length)?;
        with(env, &this, |stream| stream.upload_array(target, &array))
    }
});

native!(fn DeviceStream.downloadElements(
    env, this, array: JObject<'a>, kind: jchar, first: jint, length: jint, source: u64,
) -> () {
    // SAFETY: the Java method's contract; it takes the kind from the array, and checks the range.
    unsafe {
        let array = JavaArray::new(env, &array, kind, first, length)?;
        with(env, &this, |stream| stream.download_array(&array, source))
    }
});

native!(fn DeviceStream.writeBackElements(
    env, this, array: JObject<'a>, kind: jchar, first: jint, length: jint, source: u64, snapshot: u64,
) -> jlong {
    // SAFETY: the Java method's contract; it takes the kind from the array, and checks the range.
    unsafe {
        let array = JavaArray::new(env, &array, kind, first, length)?;
        with(env, &this, |stream| Ok(stream.write_back_array(&array, source, snapshot)? as jlong))
    }
});

native!(fn DeviceStream.storeChangedElements(
    env, _, array: JObject<'a>, kind: jchar, first: jint, length: jint, source: u64, snapshot: u64,
) -> () {
    // SAFETY: the Java method's contract; it takes the kind from the array, and checks the range.
    unsafe { transfer::store_changes(&JavaArray::new(env, &array, kind, first, length)?, source, snapshot) }
});

/// # Safety
/// The memory stays valid for as long as the result is used.
unsafe fn outside_heap<'a>(address: u64, width: jint, length: jint) -> Result<RawArray<'a>> {
    let (width, length): (usize, usize) = (unsigned(width)?, unsigned(length)?);
    if length > 0 && crate::pages::is_past_end_of_file(address as usize + width * length - 1) {
        return Err(crate::Error::FileCutShort);
    }
    // SAFETY: the caller's promise.
    Ok(unsafe { RawArray::from_raw(address as *mut u8, width, length) })
}

native!(fn DeviceStream.uploadMemory(env, this, target: u64, host: u64, bytes: jint) -> () {
    // SAFETY: the Java method's contract.
    with(env, &this, |stream| unsafe { stream.upload_array(target, &outside_heap(host, 1, bytes)?) })
});

native!(fn DeviceStream.downloadMemory(env, this, host: u64, source: u64, bytes: jint) -> () {
    // SAFETY: the Java method's contract.
    with(env, &this, |stream| unsafe { stream.download_array(&outside_heap(host, 1, bytes)?, source) })
});

native!(fn DeviceStream.writeBackMemory(
    env, this, host: u64, source: u64, snapshot: u64, width: jint, count: jint,
) -> jlong {
    // SAFETY: the Java method's contract.
    with(env, &this, |stream| unsafe {
        Ok(stream.write_back_array(&outside_heap(host, width, count)?, source, snapshot)? as jlong)
    })
});

native!(fn DeviceStream.storeChangedMemory(_env, _, host: u64, source: u64, snapshot: u64, bytes: jint) -> () {
    // SAFETY: the Java method's contract.
    unsafe { transfer::store_changes(&outside_heap(host, 1, bytes)?, source, snapshot) }
});

native!(fn DeviceStream.queueLaunch(
    env, this, program: JObject<'a>, block: u64, first: jint, width: jint, height: jint, grid: JIntArray<'a>,
    parameters: JLongArray<'a>, stack: jint, is_index_by_index: jboolean,
) -> () {
    let open = STREAMS.get(env, &this)?;
    let mut stream = lock(&open.stream);
    let launch = Launch {
        program: &open.owner.programs.get(env, &program)?,
        block,
        first: unsigned(first)?,
        width: unsigned(width)?,
        height: unsigned(height)?,
        grid: read_grid(env, &grid)?,
        parameters: &read_words(env, &parameters)?,
        stack_bytes: unsigned(stack)?,
        timed: !stream.is_brief,
        is_index_by_index,
    };
    // SAFETY: the Java method's contract.
    unsafe { stream.launch(&launch) }
});

native!(fn DeviceStream.linkLaunch(
    env, this, place: jint, distance: jint, program: JObject<'a>, block: u64, width: jint, height: jint,
    grid: JIntArray<'a>, parameters: JLongArray<'a>,
) -> () {
    let open = STREAMS.get(env, &this)?;
    let launch = Launch {
        program: &open.owner.programs.get(env, &program)?,
        block,
        first: 0,
        width: unsigned(width)?,
        height: unsigned(height)?,
        grid: read_grid(env, &grid)?,
        parameters: &read_words(env, &parameters)?,
        stack_bytes: 0,
        timed: false,
        is_index_by_index: false,
    };
    lock(&open.stream).link(unsigned(place)?, unsigned(distance)?, &launch)
});

native!(fn DeviceStream.launchChain(env, this) -> () {
    // SAFETY: the Java method's contract.
    with(env, &this, |stream| unsafe { stream.launch_chain() })
});

native!(fn DeviceStream.lend(env, this) -> jlong {
    with(env, &this, |stream| Ok(stream.lend() as jlong))
});

native!(fn DeviceStream.runAsCurrent(env, this, calls: JObject<'a>) -> () {
    let open = STREAMS.get(env, &this)?;
    open.owner.device.as_current(|| Ok(env.call_method(&calls, jni_str!("run"), jni_sig!("()V"), &[]).map(drop)?))
});

fn read_words(env: &mut Env, array: &JLongArray) -> Result<SmallVec<[u64; USUAL_PARAMETERS]>> {
    let mut words: SmallVec<[jlong; USUAL_PARAMETERS]> = smallvec![0; array.len(env)?];
    array.get_region(env, 0, &mut words)?;
    Ok(words.into_iter().map(i64::cast_unsigned).collect())
}

fn read_grid(env: &mut Env, array: &JIntArray) -> Result<Option<Grid>> {
    if array.is_null() {
        return Ok(None);
    }
    let mut numbers = [0; 8];
    array.get_region(env, 0, &mut numbers)?;
    let [x, y, z, width, height, depth, shared_bytes, cooperative] = numbers.map(i32::cast_unsigned);
    Ok(Some(Grid { blocks: [x, y, z], threads: [width, height, depth], shared_bytes, cooperative: cooperative != 0 }))
}

native!(fn DeviceStream.await(env, this, nanos: jlong) -> jboolean {
    let limit = if nanos == jlong::MAX { Duration::MAX } else { Duration::from_nanos(nanos.max(0) as u64) };
    with(env, &this, |stream| stream.wait(limit))
});

native!(fn DeviceStream.setBrief(env, this, is_brief: jboolean) -> () {
    lock(&STREAMS.get(env, &this)?.stream).is_brief = is_brief;
    Ok(())
});

native!(fn DeviceStream.signalsOf(env, this) -> jlong {
    with(env, &this, |stream| Ok(stream.signals() as jlong))
});

native!(fn DeviceStream.askToStop(env, this) -> () {
    lock(&STREAMS.get(env, &this)?.stream).ask_to_stop();
    Ok(())
});

native!(fn DeviceStream.stop(env, this) -> () {
    with(env, &this, Stream::stop)
});

native!(fn DeviceStream.kernelNanos(env, this) -> jlong {
    Ok(with(env, &this, Stream::kernel_time)?.as_nanos() as jlong)
});

native!(fn DeviceStream.close(env, this) -> () {
    STREAMS.close(env, &this)
});
