//! The native methods of `NativeDevice` and `Program`.

use super::handles::Handles;
use super::{images, native, to_java, unsigned};
use crate::{Device, Error, Memory, Program, Target};
use jni::objects::{JByteArray, JObject};
use jni::sys::{jboolean, jint, jlong};
use std::sync::Arc;

pub static DEVICES: Handles<OpenDevice> = Handles::new("device");

pub struct OpenDevice {
    pub programs: Handles<Program>,
    pub device: Arc<Device>,
}

fn target(ordinal: jint) -> Target {
    u32::try_from(ordinal).map_or(Target::Cpu, Target::Gpu)
}

fn memory(staging: jboolean) -> Memory {
    if staging { Memory::Staging } else { Memory::Device }
}

native!(fn NativeDevice.countGpus(_) -> jint {
    Ok(crate::gpu_count()? as jint)
});

native!(fn NativeDevice.infoOf(env, ordinal: jint) -> JObject<'a> {
    to_java(env, &target(ordinal).describe()?)
});

native!(fn NativeDevice.attributeOf(_, ordinal: jint, attribute: jint) -> jint {
    Ok(crate::gpu::attribute(unsigned(ordinal)?, unsigned(attribute)?)? as jint)
});

native!(fn NativeDevice.open(_, ordinal: jint) -> jlong {
    Ok(DEVICES.insert(OpenDevice { programs: Handles::new("program"), device: Device::open(target(ordinal))? }))
});

native!(fn NativeDevice.allocateBlock(_, device: jlong, staging: jboolean, bytes: jlong) -> jlong {
    match DEVICES.get(device)?.device.allocate(memory(staging), unsigned(bytes)?) {
        Err(Error::OutOfMemory(_)) => Ok(0),
        outcome => Ok(outcome? as jlong),
    }
});

native!(fn NativeDevice.freeBlock(_, device: jlong, staging: jboolean, address: jlong) -> () {
    match DEVICES.get(device) {
        // SAFETY: the Java method's contract.
        Ok(open) if address != 0 => unsafe { open.device.free(memory(staging), address as u64) },
        _ => Ok(()),
    }
});

native!(fn NativeDevice.availableBytesOf(_, device: jlong) -> jlong {
    Ok(DEVICES.get(device)?.device.available_bytes()? as jlong)
});

native!(fn NativeDevice.maxStackBytesOf(_, device: jlong) -> jint {
    Ok(DEVICES.get(device)?.device.max_stack_bytes()? as jint)
});

native!(fn NativeDevice.loadProgram(
    env, device: jlong, image: JByteArray<'a>, kernel: jint, variant: jint, collects: jboolean
) -> jlong {
    let open = DEVICES.get(device)?;
    let mut variant = images::read_variant(env, &image, kernel, variant)?;
    if collects {
        variant.switch_collector_on();
    } else {
        open.device.prepare(&variant, &|| images::siblings(env, &image, &variant).unwrap_or_default());
    }
    Ok(open.programs.insert(open.device.load(&variant)?))
});

native!(fn NativeDevice.wasBusy(_, device: jlong) -> jboolean {
    Ok(DEVICES.get(device)?.device.was_busy())
});

native!(fn NativeDevice.trim(_, device: jlong, all: jboolean) -> jboolean {
    DEVICES.get(device)?.device.trim(all)
});

native!(fn NativeDevice.settle(_, device: jlong) -> () {
    if let Ok(open) = DEVICES.get(device) {
        open.device.settle();
    }
    Ok(())
});

native!(fn NativeDevice.closeDevice(_, device: jlong) -> () {
    DEVICES.close(device);
    Ok(())
});

native!(fn Program.gridLimitsOf(_, device: jlong, program: jlong, block_size: jint, shared_bytes: jint) -> jlong {
    let program = DEVICES.get(device)?.programs.get(program)?;
    let limits = program.grid_limits(unsigned(block_size)?, unsigned(shared_bytes)?)?;
    Ok(jlong::from(limits.shared_bytes) << 32 | jlong::from(limits.concurrent_blocks))
});

native!(fn Program.unload(_, device: jlong, program: jlong) -> () {
    if let Ok(open) = DEVICES.get(device) {
        open.programs.close(program);
    }
    Ok(())
});
