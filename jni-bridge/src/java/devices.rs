//! The native methods of `NativeDevice`, and those of `NativeLibrary` that find devices.

use super::handles::Handles;
use super::{images, native, to_java, unsigned};
use crate::{Device, Error, Memory, Program, Result, Target};
use jni::objects::JObject;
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

native!(fn NativeLibrary.gpus(env, _) -> JObject<'a> {
    to_java(env, &(0..crate::gpu_count()?).map(crate::gpu::describe).collect::<Result<Vec<_>>>()?)
});

native!(fn NativeLibrary.describe(env, _, ordinal: jint) -> JObject<'a> {
    to_java(env, &target(ordinal).describe()?)
});

native!(fn NativeLibrary.attribute(_, _, ordinal: jint, attribute: jint) -> jint {
    Ok(crate::gpu::attribute(unsigned(ordinal)?, unsigned(attribute)?)? as jint)
});

native!(fn NativeLibrary.open(_, _, ordinal: jint) -> jlong {
    Ok(DEVICES.insert(OpenDevice { programs: Handles::new("program"), device: Device::open(target(ordinal))? }))
});

native!(fn NativeDevice.allocateBlock(env, this, staging: jboolean, bytes: jlong) -> jlong {
    match DEVICES.get(env, &this)?.device.allocate(memory(staging), unsigned(bytes)?) {
        Err(Error::OutOfMemory(_)) => Ok(0),
        outcome => Ok(outcome? as jlong),
    }
});

native!(fn NativeDevice.freeBlock(env, this, staging: jboolean, address: jlong) -> () {
    match DEVICES.get(env, &this) {
        // SAFETY: the Java method's contract.
        Ok(open) if address != 0 => unsafe { open.device.free(memory(staging), address as u64) },
        _ => Ok(()),
    }
});

native!(fn NativeDevice.availableBytes(env, this) -> jlong {
    Ok(DEVICES.get(env, &this)?.device.available_bytes()? as jlong)
});

native!(fn NativeDevice.maxStackBytes(env, this) -> jint {
    Ok(DEVICES.get(env, &this)?.device.max_stack_bytes()? as jint)
});

native!(fn NativeDevice.loadProgram(
    env, this, image: JObject<'a>, kernel: jint, variant: jint, collects: jboolean
) -> jlong {
    let open = DEVICES.get(env, &this)?;
    let image = images::bytes(env, &image)?;
    let mut variant = images::read_variant(&image, kernel, variant)?;
    if collects {
        variant.switch_collector_on();
    } else {
        open.device.prepare(&variant, &|| images::siblings(&image, &variant).unwrap_or_default());
    }
    Ok(open.programs.insert(open.device.load(&variant)?))
});

native!(fn NativeDevice.wasBusy(env, this) -> jboolean {
    Ok(DEVICES.get(env, &this)?.device.was_busy())
});

native!(fn NativeDevice.trim(env, this, all: jboolean) -> jboolean {
    DEVICES.get(env, &this)?.device.trim(all)
});

native!(fn NativeDevice.settle(env, this) -> () {
    if let Ok(open) = DEVICES.get(env, &this) {
        open.device.settle();
    }
    Ok(())
});

native!(fn NativeDevice.closeDevice(env, this) -> () {
    DEVICES.close(env, &this)
});

native!(fn NativeDevice.gridLimits(
    env, this, program: JObject<'a>, block_size: jint, shared_bytes: jint,
) -> JObject<'a> {
    let program = DEVICES.get(env, &this)?.programs.get(env, &program)?;
    to_java(env, &program.grid_limits(unsigned(block_size)?, unsigned(shared_bytes)?)?)
});

native!(fn NativeDevice.unload(env, this, program: JObject<'a>) -> () {
    if let Ok(open) = DEVICES.get(env, &this) {
        open.programs.close(env, &program)?;
    }
    Ok(())
});
