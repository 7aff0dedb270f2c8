//! Stops every other Java thread for a moment.

use super::{Capabilities, Event, NONE, Status, Tool, ask, check, function};
use crate::{Error, Result, lock};
use jni::objects::JObject;
use jni::sys::{JNIEnv, jobject};
use jni::{Env, jni_sig, jni_str};
use std::sync::Mutex;

const CAN_SUSPEND: u128 = 1 << 20;
const CAN_SUPPORT_VIRTUAL_THREADS: u128 = 1 << 44;
const THREAD_SUSPENDED: Status = 14;
const THREAD_NOT_ALIVE: Status = 15;

static TOOL: Mutex<Option<Tool>> = Mutex::new(None);
/// Locked while the others are suspended. A thread that starts or attaches itself meanwhile waits here.
static GATE: Mutex<()> = Mutex::new(());

extern "system" fn on_thread_start(_: Tool, _: *mut JNIEnv, _: jobject) {
    drop(lock(&GATE));
}

/// Runs a step while no other thread runs Java code. Threads that were suspended already stay so afterwards.
pub fn alone<T>(env: &mut Env, step: impl FnOnce(&mut Env) -> Result<T>) -> Result<T> {
    let mut shared = lock(&TOOL);
    let tool = match *shared {
        Some(tool) => tool,
        None => {
            let tool = Tool::new(env)?;
            // SAFETY: that is the signature of `jvmtiEventThreadStart`.
            unsafe { tool.listen(Event::ThreadStart, on_thread_start as _) }?;
            *shared.insert(tool)
        }
    };
    let _gate = lock(&GATE);
    let mut suspension = Suspension::begin(tool)?;
    let class = jni_str!("java/lang/Thread");
    let signature = jni_sig!("()Ljava/lang/Thread;");
    let mut platform = env.call_static_method(class, jni_str!("currentThread"), &signature, &[])?.l()?;
    if suspension.held.0 & CAN_SUPPORT_VIRTUAL_THREADS != 0 {
        let current = platform;
        platform = env.call_static_method(class, jni_str!("currentCarrierThread"), &signature, &[])?.l()?;
        // A suspended carrier goes on running its virtual thread, so both kinds need it.
        suspension.add_virtual_threads((!env.is_same_object(&current, &platform)?).then(|| current.as_raw()))?;
    }
    suspension.add_platform_threads(env, &platform)?;
    step(env)
}

/// Dropping it resumes the threads. Only one tool at a time may suspend, so it also gives that right back.
struct Suspension {
    tool: Tool,
    held: Capabilities,
    platform_threads: Vec<jobject>,
    /// Once virtual threads are suspended, the one that is not, if any.
    spared: Option<Option<jobject>>,
}

impl Suspension {
    fn begin(tool: Tool) -> Result<Self> {
        // SAFETY: it writes one `jvmtiCapabilities`.
        let held = unsafe {
            ask!(tool, 140 GetPotentialCapabilities() -> potential: Capabilities);
            Capabilities(CAN_SUSPEND | potential.0 & CAN_SUPPORT_VIRTUAL_THREADS)
        };
        if !tool.add_capabilities(held)? {
            let cause = "other threads cannot be suspended, because a debugger's agent or another one holds that right";
            return Err(Error::Unavailable(cause.into()));
        }
        Ok(Suspension { tool, held, platform_threads: Vec::new(), spared: None })
    }

    fn add_virtual_threads(&mut self, spared: Option<jobject>) -> Result<()> {
        let list = spared.as_slice();
        // SAFETY: the capability says that the table has this function, and the list holds a virtual thread or none.
        let status = unsafe { function!(self.tool, 118(list.len() as i32 => i32, list.as_ptr() => *const jobject)) };
        check(status, "SuspendAllVirtualThreads")?;
        self.spared = Some(spared);
        Ok(())
    }

    fn add_platform_threads(&mut self, env: &mut Env, spared: &JObject) -> Result<()> {
        // SAFETY: it writes a count and an array, whose local references last until the native method returns.
        let all = unsafe {
            ask!(self.tool, 4 GetAllThreads() -> count: i32, all: *mut jobject);
            self.tool.take(all, count)
        };
        env.ensure_local_capacity(all.len())?;
        for thread in all {
            // SAFETY: it is a live local reference to a thread.
            let status = unsafe {
                if env.is_same_object(JObject::from_raw(env, thread), spared)? {
                    continue;
                }
                function!(self.tool, 5(thread => jobject))
            };
            match status {
                NONE => self.platform_threads.push(thread),
                THREAD_SUSPENDED | THREAD_NOT_ALIVE => {}
                _ => check(status, "SuspendThread")?,
            }
        }
        Ok(())
    }
}

impl Drop for Suspension {
    /// Each call can fail only where there is nothing left to undo.
    fn drop(&mut self) {
        for &thread in &self.platform_threads {
            // SAFETY: `ResumeThread`, with a reference that is still live.
            unsafe { function!(self.tool, 6(thread => jobject)) };
        }
        if let Some(list) = self.spared.as_ref().map(Option::as_slice) {
            // SAFETY: `ResumeAllVirtualThreads`, with the list that its counterpart took.
            unsafe { function!(self.tool, 119(list.len() as i32 => i32, list.as_ptr() => *const jobject)) };
        }
        // SAFETY: `RelinquishCapabilities` reads one `jvmtiCapabilities`.
        unsafe { function!(self.tool, 143(&self.held => *const Capabilities)) };
    }
}
