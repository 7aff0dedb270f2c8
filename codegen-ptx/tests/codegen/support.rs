//! Makes modules and runs them.

use cranelift_entity::PrimaryMap;
use kernel_image::abi::{CpuEntry, CpuThread, Meeting};
use ssa::*;
use std::ffi::CString;
use std::ops::Range;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::process::Command;

pub const ENTRY: &str = "kernel";

pub fn function(name: &str, params: &[Type], results: &[Type], build: impl FnOnce(&mut Builder, &[Value])) -> Function {
    let mut function = Function::new(name.into(), params, results);
    let (entry, params) = (function.entry(), function.params().to_vec());
    build(&mut Builder::at_end_of(&mut function, entry), &params);
    function
}

/// `build` gets `x`, `y`, `width` and `height`, and then the parameters. The block that it ends in returns.
pub fn kernel(params: &[Type], build: impl FnOnce(&mut Builder, [Value; 4], &[Value])) -> Module {
    kernel_calling(PrimaryMap::new(), params, build)
}

pub fn kernel_calling(
    mut functions: PrimaryMap<FuncId, Function>,
    params: &[Type],
    build: impl FnOnce(&mut Builder, [Value; 4], &[Value]),
) -> Module {
    let body = functions.push(function("body", &[&[Type::I32; 4], params].concat(), &[], |b, all| {
        build(b, all[..4].try_into().unwrap(), &all[4..]);
        return_values(b, &[]);
    }));
    Module {
        functions,
        body,
        shape: Shape::Line,
        mapping: Default::default(),
        has_long_method: false,
        fast_math: false,
    }
}

pub fn return_values(b: &mut Builder, values: &[Value]) {
    b.terminate(Terminator::Return(values.into()));
}

/// The offset of an array's element.
pub fn offset(b: &mut Builder, index: Value, stride: u32) -> Value {
    let (wide, stride) = (b.value(Op::Convert, &[index], Type::I64), b.i64(stride.into()));
    b.binary(BinaryOp::Mul, wide, stride)
}

pub fn get(b: &mut Builder, storage: Storage, access: Access, base: Value, index: Value) -> Value {
    let offset = offset(b, index, storage.bytes());
    b.value(Op::Get(Place::Raw(storage), access), &[base, offset], storage.value_type())
}

pub fn put(b: &mut Builder, access: Access, base: Value, index: Value, value: Value) {
    let storage = Storage::from(b.type_of(value));
    let offset = offset(b, index, storage.bytes());
    b.effect(Op::Put(Place::Raw(storage), access), &[base, offset, value]);
}

/// Builds `for (i = 0; i < count; i++) carried = step(i, carried)`, and returns the last `carried`.
pub fn fold(
    b: &mut Builder,
    count: Value,
    first: Value,
    step: impl FnOnce(&mut Builder, Value, Value) -> Value,
) -> Value {
    let header = b.function.add_block(&[]);
    let (i, carried) = (b.function.add_param(header, Type::I32), b.function.add_param(header, b.type_of(first)));
    let (inside, after) = (b.function.add_block(&[]), b.function.add_block(&[]));
    let (zero, one) = (b.i32(0), b.i32(1));
    b.jump(header, &[zero, first]);
    b.block = header;
    let goes_on = b.compare(Condition::Lt, i, count);
    b.branch(goes_on, inside, after);
    b.block = inside;
    let next = [b.binary(BinaryOp::Add, i, one), step(b, i, carried)];
    b.jump(header, &next);
    b.block = after;
    carried
}

pub fn ptx(module: &Module) -> String {
    let text = codegen_ptx::ptx(module, ENTRY).unwrap();
    assert!(text.is_ascii() && !text.contains('\0'), "{text}");
    text
}

/// Less the entry's first look at the kernel before it in a chain, which ends with its only store.
pub fn past_the_chain(ptx: &str) -> &str {
    let (before, after) = ptx.split_once("st.global.b32").expect("an entry follows its chain");
    assert_eq!(before.matches("ld.global").count(), 1, "{ptx}");
    after.split_once("$L__BB").expect("the entry goes on").1
}

/// The machine code that NVIDIA's assembler makes with these options, as text.
pub fn sass(ptx: &str, options: &[&str]) -> String {
    let tools = Path::new(env!("CARGO_MANIFEST_DIR")).join("../build/nvidia/nvidia/cu13/bin");
    assert!(tools.join("nvdisasm").exists(), "NVIDIA's tools are missing: run scripts/install-tools test");
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("kernel.ptx"), ptx).unwrap();
    succeed(Command::new(tools.join("ptxas")).current_dir(&folder).args(options).args(["kernel.ptx", "-o", "cubin"]));
    succeed(Command::new(tools.join("nvdisasm")).current_dir(&folder).args(["--print-code", "cubin"]))
}

#[track_caller]
pub fn assert_in_order(text: &str, patterns: &[&str]) {
    patterns.iter().fold(text, |rest, pattern| match rest.split_once(pattern) {
        Some((_, after)) => after,
        None => panic!("no {pattern} at its place among {patterns:?} in\n{text}"),
    });
}

#[track_caller]
pub fn assert_absent(text: &str, patterns: &[&str]) {
    for pattern in patterns {
        assert!(!text.contains(pattern), "{pattern} in\n{text}");
    }
}

fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

pub fn address<T>(array: &mut [T]) -> u64 {
    array.as_mut_ptr() as u64
}

pub const NANO_TIME: i64 = 0x1234_5678_9abc;

pub fn cpu_thread() -> CpuThread {
    extern "C" fn exit(_: *const CpuThread) -> ! {
        panic!("the kernel exited")
    }
    extern "C" fn pause(_: *const CpuThread) {
        std::thread::yield_now();
    }
    extern "C" fn nano_time(_: *const CpuThread) -> i64 {
        NANO_TIME
    }
    extern "C" fn meet(_: *const CpuThread, _: Meeting, _: u64, _: u32) -> u32 {
        panic!("the kernel waited for other threads")
    }
    CpuThread {
        exit,
        pause,
        nano_time,
        thread_index: [1, 2, 3],
        block_index: [4, 5, 6],
        block_size: [7, 8, 9],
        grid_size: [10, 11, 12],
        shared_memory: std::ptr::null_mut(),
        meet,
    }
}

#[derive(Clone, Copy)]
pub struct CpuCode(CpuEntry);

impl CpuCode {
    /// Links with no library at all, so a call of one fails the test.
    pub fn load(module: &Module) -> CpuCode {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("kernel.o"), codegen_ptx::cpu_object(module, ENTRY).unwrap()).unwrap();
        let link = ["-shared", "-nostdlib", "-Wl,-z,defs", "-Wl,-z,text", "kernel.o", "-o", "kernel.so"];
        succeed(Command::new("cc").current_dir(&folder).args(link));
        let path = CString::new(folder.path().join("kernel.so").as_os_str().as_bytes()).unwrap();
        let name = CString::new(ENTRY).unwrap();
        // SAFETY: the library runs no code when it is opened and is never closed, and its entry is a `CpuEntry`.
        unsafe {
            let library = libc::dlopen(path.as_ptr(), libc::RTLD_NOW);
            assert!(!library.is_null());
            CpuCode(
                std::mem::transmute::<*mut libc::c_void, Option<CpuEntry>>(libc::dlsym(library, name.as_ptr()))
                    .unwrap(),
            )
        }
    }

    pub fn run(self, width: usize, parameters: &[u64]) {
        self.run_part(&cpu_thread(), &[&[0, width as u64, 1], parameters].concat(), 0..width as u32, 0..1);
    }

    pub fn run_part(self, thread: &CpuThread, words: &[u64], x: Range<u32>, y: Range<u32>) {
        // SAFETY: each test passes the words that its kernel takes, and arrays that are large enough for it.
        unsafe { self.0(thread, words.as_ptr(), x.start, x.end, y.start, y.end) }
    }
}
