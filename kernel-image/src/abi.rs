//! The memory layout that compiled code and the run time share. It is part of the format: stored images rely on it.
//!
//! **Instances.** After the superclass's fields come the class's own instance fields, the widest first and equally
//! wide ones by name, then descriptor (by code points), each at the next multiple of its width. References take 8 bytes.
//! A subclass starts where those fields end; an object's size is rounded up to `OBJECT_ALIGNMENT`.
//!
//! **Entries.** On a GPU every parameter is a 64-bit word, narrow values in its low bits: the launch block's address,
//! the width, the height, then the variant's parameters. On the processor the entry is a [`CpuEntry`].
//!
//! **Parts.** The upper half of the height's word holds the first column of a line, or the first row of a plane. With
//! a lower width or height too, the entry runs any part of a launch. It must run no index outside that part.
//!
//! **Chains.** The upper half of the width's word is 0, or the distance in bytes back to the launch block of a kernel that
//! has run before. If that one's `LAUNCH_STOP` has been lowered, the entry sets its own to 0 and runs nothing. So a
//! failure or a stop ends a chain of kernels that the host does not watch.

use std::cmp::Reverse;

/// `java-mirror` makes `Abi.java` of the same lines.
macro_rules! constants {
    ($($(#[doc = $doc:literal])* $name:ident = $value:literal;)*) => {
        $($(#[doc = $doc])* pub const $name: u32 = $value;)*
    };
}

constants! {
    WARP_SIZE = 32;
    WARP_SHIFT = 5;
    /// These limits of a grid are the same on every card.
    MAX_BLOCK_SIZE = 1024;
    MAX_GRID_SIDE = 65535;
    /// The most shared memory of a block on `cpu` and `jvm`: 227 KiB, as on an H100.
    MAX_SHARED_BYTES = 232_448;
    /// The address and the size of every allocation on a device are multiples of this.
    ALLOCATION_ALIGNMENT = 256;
    /// The weight of work after which a thread looks whether it is to stop.
    POLL_INTERVAL = 1024;
    /// In a footprint's variables, `x` and `y` come before the counters.
    FIRST_COUNTER = 2;

    OBJECT_ALIGNMENT = 8;
    /// 32 bits: the device's id of the object's class. Ids start at 1.
    HEADER_TYPE = 0;
    /// 32 bits: the identity hash, or 0 while an object made on the device has none.
    HEADER_HASH = 4;
    /// 32 bits: one more than the index that holds the monitor, or 0.
    HEADER_LOCK_OWNER = 8;
    /// 16 bits: how often the owner has entered the monitor again.
    HEADER_LOCK_DEPTH = 12;
    /// 16 bits: 0, but while a collector has the object on its list. In an object of the launch's own block, a `MARK_` once
    /// it has been locked.
    HEADER_MARK = 14;
    HEADER_BYTES = 16;
    /// Its monitor has been entered.
    MARK_ENTERED = 1;
    /// It is a read-write lock's synchroniser, and has only been taken for reading.
    MARK_READ = 2;
    /// Its owner's word counts the holders of a read-write lock.
    MARK_COUNTER = 3;
    /// 32 bits.
    ARRAY_LENGTH = 16;
    ARRAY_DATA = 24;
    /// Stands for a reference that the kernel may overwrite but never reads.
    UNSENT = 1;

    /// 32 bits, unsigned, at first all ones: indices from this one on may give up. A failure lowers it to its own
    /// index; a thread that obeys SIGNAL_STOP, or asks for a rerun, sets it to 0.
    LAUNCH_STOP = 0;
    /// 32 bits: 0, or the RERUN_ bits. A launch that sets any has no outcome.
    LAUNCH_RERUN = 4;
    /// 32 bits: held while the failure is written.
    LAUNCH_FAILURE_LOCK = 8;
    /// 32 bits: 0, or one of the FAILURE_ kinds.
    LAUNCH_FAILURE_KIND = 12;
    /// 32 bits.
    LAUNCH_FAILURE_INDEX = 16;
    /// 32 bits.
    LAUNCH_FAILURE_SITE = 20;
    /// 64 bits.
    LAUNCH_FAILURE_PATH = 24;
    /// 64 bits.
    LAUNCH_FAILURE_A = 32;
    /// 64 bits.
    LAUNCH_FAILURE_B = 40;
    /// 32 bits, at first 0: the tick of the device's clock in which a thread last looked at the signals.
    LAUNCH_SIGNALS_TICK = 48;
    /// 32 bits: 0, or the FAILURE_ kind of the first index that needed the host. The next three are
    /// that index's, and like those of a failure.
    LAUNCH_TRAP_KIND = 56;
    LAUNCH_TRAP_SITE = 60;
    LAUNCH_TRAP_PATH = 64;
    LAUNCH_TRAP_A = 96;
    /// 64 bits: how many tasks have been added. A request that fails counts too.
    LAUNCH_ADDED_TASKS = 72;
    /// 32 bits: 1 once a task has been added for the host.
    LAUNCH_HAS_HOST_TASKS = 80;
    /// 64 bits, random at first: each thread that needs random numbers takes its seed from here.
    LAUNCH_SEED = 88;
    /// 64 bits, with RERUN_SHARED: the length that a shared array needs, above the number of its slot.
    LAUNCH_SHARED_REQUEST = 104;
    /// 64 bits: how many blocks have ended, above how many have ended or wait at the grid's barrier.
    LAUNCH_GRID_COUNTS = 112;
    /// 32 bits: twice the number of times that the grid has met, and one more once it is to stop.
    LAUNCH_GRID_ROUND = 120;
    /// 64 bits: the address of the heap's first free byte, a multiple of 128 at first. From there to the limit all is
    /// zero. Threads take chunks, so the used part has gaps, and a failed request moves it past the limit.
    LAUNCH_HEAP_CURSOR = 128;
    /// These three count in 32 bits, for a GPU's admission of indices to their locks: the indices that have asked, those of
    /// them that have ended, and how often a thread has found another in its way.
    LAUNCH_TICKETS = 160;
    LAUNCH_DISMISSED = 168;
    LAUNCH_LOSSES = 172;
    /// 64 bits: how many bytes of their private heaps the indices have used, in all.
    LAUNCH_PRIVATE_USED = 136;
    /// 64 bits: the most by which one's private objects have exceeded that heap.
    LAUNCH_PRIVATE_EXCESS = 144;
    /// A reference: a text that is about to be printed.
    LAUNCH_PRINTING = 232;
    /// 64 bits: the address of the last text that was printed, or 0. Each is a long[] of the PRINT_ words.
    LAUNCH_PRINTED = 240;
    /// 4 times 16 bits from the host, for a kernel that reads `Locale.defaultFormatLocale`: that locale's zero digit,
    /// decimal separator, grouping separator, and size of a group or 0.
    LAUNCH_NUMBER_SYMBOLS = 248;
    /// 64 bits. This and all below but static fields stay as the host wrote them.
    LAUNCH_HEAP_LIMIT = 256;
    /// 64 bits: the address of the row for type id 0.
    LAUNCH_TYPE_TABLE = 264;
    /// 32 bits: how much stack a thread of a recursive kernel has beyond `LAUNCH_RECURSION_BYTES`, for other calls.
    LAUNCH_STACK_RESERVE = 272;
    /// 32 bits: 1 if recursion that fills the stack is to ask for a larger one, and 0 if it is to go on in the heap.
    LAUNCH_MAY_GROW_STACK = 276;
    /// 32 bits of the host's choosing that name the variant. An exception made on the device has in its `backtrace`
    /// field a long[] of this, a site and a path; or null, if it keeps no trace.
    LAUNCH_VARIANT = 280;
    /// 32 bits: how much of the stack recursion may take.
    LAUNCH_RECURSION_BYTES = 284;
    /// 64 bits: the address of the SIGNAL_ words.
    LAUNCH_SIGNALS = 288;
    /// 64 bits: the size of the block that begins with these words, and holds the host's objects.
    LAUNCH_BLOCK_BYTES = 296;
    /// 64 bits: what an index that needs the host does. With 0 it fails, and with HAND_BACK_ALL it ends the attempt.
    /// Else this is the address of the HAND_BACK_ words, where it leaves a note while the others go on. Below them lie
    /// counts of 64 bits, of the parts that met each cause: FAILURE_UNKNOWN_TYPE, and then each message.
    LAUNCH_HAND_BACK = 304;
    HAND_BACK_ALL = 1;
    /// 64 bits: the logarithm of the threads in a part, which is an index of a loop or a stretch of a reduction.
    HAND_BACK_THREADS_SHIFT = 0;
    /// 64 bits: how many indices had stored nothing when they needed the host.
    HAND_BACK_TRACELESS = 8;
    /// A bit for each part that does not run, or has needed the host.
    HAND_BACK_BITMAP = 16;
    /// 64 bits, for a kernel that reads `Clock.OFFSET_SEED`: the host's time at the start, in nanoseconds since 1970.
    LAUNCH_CLOCK = 312;
    /// 64 bits: the address of the COLLECTOR_ words, or 0 if the launch frees nothing and uses the heap's cursor.
    LAUNCH_COLLECTOR = 320;
    /// 32 bits: the size of each thread's private heap, which lies on its stack.
    LAUNCH_PRIVATE_BYTES = 328;
    MAX_PRIVATE_BYTES = 32768;
    /// The PASS_ words, 64 bits each. Reductions, scans and tasks run their kernel in passes, and the host sets these
    /// before each. In other launches they are 0.
    LAUNCH_PASS = 336;
    /// 32 bits: 1 if no index need ask for admission.
    LAUNCH_ADMITS_ALL = 328;
    /// 32 bits: 1 if all of a grid's blocks run at once.
    LAUNCH_IS_COOPERATIVE = 332;
    /// The kernel's slots, 8 bytes each.
    LAUNCH_SLOTS = 384;

    /// 32 bits: 1 once the host wants the kernel to stop. These words lie in the host's memory, so that stopping needs
    /// no call to the driver, which may itself be waiting for the kernel.
    SIGNAL_STOP = 0;
    /// 32 bits: 1 once the kernel is known to be running, and not waiting behind another.
    SIGNAL_BEGUN = 4;
    /// 32 bits: 1 once a thread has obeyed SIGNAL_STOP.
    SIGNAL_OBEYED = 8;
    /// 32 bits: 1 once an index has failed. The host then need not fetch the block to learn that all went well.
    SIGNAL_ALARM = 12;
    /// 64 bits: those of the number that a reduction gave.
    SIGNAL_RESULT = 16;
    SIGNAL_BYTES = 64;

    /// The ways in which a kernel uses a field, or an array's elements, that matter to the host's other threads.
    SHARING_PLAIN = 1;
    /// While it may hold a monitor, or as a volatile.
    SHARING_GUARDED = 2;
    /// By an atomic update that is none of those below.
    SHARING_UPDATE = 4;
    /// By an atomic update of an integer, whose result it drops.
    SHARING_ADD = 8;
    SHARING_MIN = 16;
    SHARING_MAX = 32;
    SHARING_AND = 64;
    SHARING_OR = 128;
    SHARING_XOR = 256;

    /// The address of the memory that the pass works in.
    PASS_SCRATCH = 0;
    /// How many terms or values there are; or how many tasks the first wave has.
    PASS_SIZE = 8;
    /// One of the STEP_ kinds.
    PASS_STEP = 16;
    /// A reduction's worker, which is a thread or a warp, takes 2 to this power of consecutive terms. The scratch
    /// starts with a zero word for each worker. One more word for each warp follows, or this many and one for each thread.
    PASS_TERMS_SHIFT = 24;
    /// The number of the wave's first task.
    PASS_FIRST_TASK = 24;
    /// How many tasks the scratch has room for.
    PASS_TASK_CAPACITY = 32;
    /// The index of a reduction's first term: the first of a node.
    PASS_FIRST_TERM = 32;
    /// A reduction stops at the nodes of its tree that hold 2 to this power of terms; with 31, at the root. An object
    /// goes to the element of the results that has the node's number. A number goes to the first word that the node's
    /// first worker has after the zero words.
    PASS_NODE_SHIFT = 40;
    PASS_BYTES = 48;

    STEP_REDUCE = 1;
    /// A thread scans each tile of values by itself, and stores its total in the scratch.
    STEP_SCAN_TILES = 2;
    /// A thread for each tile but the first combines what lies before it into its values.
    STEP_SCAN_SPREAD = 3;
    STEP_TASKS = 4;
    STEP_TASKS_WITH_HANDLER = 5;
    /// Between the other two, one thread scans the totals.
    STEP_SCAN_NODES = 6;
    /// On a GPU that does not collect, the whole scan, with a warp for each tile. The scratch is zero.
    STEP_SCAN_BY_WARPS = 7;

    SCAN_TILE = 1024;
    /// A scan's scratch has so many bytes for each tile, and for each node of the tree above them.
    SCAN_NODE_BYTES = 16;

    /// A reference. Tasks are numbered as they are added, and each has such a record in the scratch.
    TASK_OBJECT = 0;
    /// A reference, or null.
    TASK_CONTINUATION = 8;
    /// 32 bits: the number of the task that waits for this one; or, with all bits flipped, the place in the first wave
    /// of the task that this one is or continues.
    TASK_PARENT = 16;
    /// 32 bits: 1 if the host runs it.
    TASK_IS_FOR_HOST = 20;
    /// 64 bits: how many of its children are not done.
    TASK_PENDING = 24;
    TASK_BYTES = 32;

    /// The size of the block that starts with these words, 64 bits each. The tables follow, then the heap.
    COLLECTOR_BYTES = 0;
    /// A bitmap has a bit for each 8 bytes, and is given by where the bit for address 0 would be. This one covers the
    /// objects that other threads or the host may reach.
    COLLECTOR_PUBLISHED = 8;
    /// This one covers those too, and the private objects that their thread's last collection found alive.
    COLLECTOR_OCCUPIED = 16;
    /// In the stress mode, a bitmap of the objects that are not yet poisoned; else 0.
    COLLECTOR_UNPOISONED = 24;
    /// The address of the ARENA_ records.
    COLLECTOR_ARENAS = 32;
    COLLECTOR_ARENA_COUNT = 40;
    /// The range of indices. Outside a grid, the kernel is launched with a thread for each arena instead.
    COLLECTOR_WIDTH = 48;
    COLLECTOR_HEIGHT = 56;
    /// How many indices a thread of the processor takes at once.
    COLLECTOR_BATCH = 64;
    /// 1 if no rerun could give a thread more room.
    COLLECTOR_IS_LAST_RESORT = 72;
    /// From here on the words are the kernel's to write. This one is the first index that no thread has taken.
    COLLECTOR_NEXT_INDEX = 128;
    /// The first byte of the reserve, behind the arenas, that no thread has taken. It may pass the end.
    COLLECTOR_RESERVE = 136;
    /// The sum of all objects' sizes.
    COLLECTOR_ALLOCATED = 144;
    /// How many bytes of the arenas have been touched.
    COLLECTOR_TOUCHED = 152;
    COLLECTOR_COLLECTIONS = 160;
    /// The most bytes that an index may have needed at once.
    COLLECTOR_NEED = 168;
    /// The most that one needed when it found no room: its private objects that were alive, and its request.
    COLLECTOR_UNMET_NEED = 176;
    /// A word for each site: how many times it has taken its thread's total past a multiple of 2^SITE_SAMPLE_SHIFT.
    COLLECTOR_SITES = 256;
    SITE_SAMPLE_SHIFT = 10;

    /// An arena is the part of the heap that one thread at a time allocates in. Its bounds are multiples of
    /// ARENA_ALIGNMENT, so that no two share a word of a bitmap.
    ARENA_START = 0;
    ARENA_END = 8;
    /// How many of its bytes were free when it was laid out.
    ARENA_CAPACITY = 16;
    /// Where the next index begins to look for room.
    ARENA_FLOOR = 24;
    /// From here on nothing has been allocated in it.
    ARENA_TOUCHED = 32;
    /// How many more bytes may be published. Once this is negative, its thread takes no further index.
    ARENA_BUDGET = 40;
    /// In a grid: how many threads have finished with it.
    ARENA_TURN = 48;
    /// In the stress mode: 0, or the end of the objects that the host has found dead, for the thread to poison.
    ARENA_DEAD_END = 56;
    ARENA_BYTES = 64;
    ARENA_ALIGNMENT = 512;

    /// The stack that a thread keeps its allocator's state in.
    WORKER_BYTES = 352;
    /// A frame of roots is a link to the next one, then so many references. A link is an address, with a bit for each
    /// reference that is alive in its uppermost bits.
    ROOTS_IN_FRAME = 16;
    /// The last link.
    ROOTS_END = 1;
    /// A request for memory holds its site from this bit on, above its size.
    REQUEST_SITE_SHIFT = 40;

    RERUN_HEAP = 1;
    RERUN_STACK = 2;
    /// Recursion has filled a stack that cannot grow, in a variant that has no frames in the heap.
    RERUN_HEAP_FRAMES = 4;
    /// An index needs the host.
    RERUN_HAND_BACK = 8;
    RERUN_TASKS = 16;
    /// A shared array's length is not the planned one.
    RERUN_SHARED = 64;
    /// A thread came to the grid's barrier, and not all blocks run at once.
    RERUN_GRID = 128;
    /// Some of a block's threads came to its own barrier, and others to the grid's.
    RERUN_MIXED_BARRIERS = 256;

    /// What a kernel of `launch` uses. Each has this first bit.
    BLOCK_LAUNCH = 1;
    BLOCK_SHARED_ARRAYS = 2;
    BLOCK_BARRIER = 4;
    BLOCK_WARP = 8;
    BLOCK_NAMED_BARRIERS = 16;
    BLOCK_GRID_BARRIER = 32;
    /// Its shared memory begins with the words below, up to SHARED_CONTROL_BYTES.
    BLOCK_CONTROL = 64;

    /// 32 bits: 0, or the mark of the barrier at which the block stops.
    SHARED_STOP = 0;
    /// 32 bits: the mark of the last barrier for which a thread waits for the other blocks.
    SHARED_DELEGATE = 4;
    /// 32 bits: how many threads have ended.
    SHARED_ENDED = 8;
    /// 32 bits for each.
    SHARED_NAMED_BARRIERS = 16;
    NAMED_BARRIERS = 16;
    SHARED_CONTROL_BYTES = 80;
    /// Each shared array has a cell of shared memory, whose offset and size are multiples of this.
    SHARED_ALIGNMENT = 16;
    /// Where in its cell an array's elements begin, right after its header.
    SHARED_DATA = 32;

    FAILURE_NULL = 1;
    /// A is the index and B the length.
    FAILURE_BOUNDS = 2;
    FAILURE_DIVISOR = 3;
    /// A is the size.
    FAILURE_ARRAY_SIZE = 4;
    /// A is the object's type id and B the index of the wanted type.
    FAILURE_CAST = 5;
    /// A is the value's type id.
    FAILURE_STORE = 6;
    FAILURE_STACK_OVERFLOW = 7;
    /// A is the exception.
    FAILURE_THROWN = 8;
    /// A is the index of a message.
    FAILURE_UNSUPPORTED = 9;
    /// A is an object for whose class a virtual call has no code.
    FAILURE_UNKNOWN_TYPE = 10;
    /// A is the type id of a class that the host has yet to initialise.
    FAILURE_UNINITIALIZED = 11;
    /// Of `System.arraycopy`; `CopyMessages.java` describes A and B.
    FAILURE_ARRAY_COPY = 16;
    /// A is a segment, and B an offset that is out of its bounds or not aligned. The logarithm of the alignment is added.
    FAILURE_SEGMENT = 64;

    /// The address of the text that was printed before, or 0.
    PRINT_PREVIOUS = 0;
    PRINT_INDEX = 1;
    /// 1 for `System.out`, 2 for `System.err`.
    PRINT_STREAM = 2;
    PRINT_LENGTH = 3;
    /// From here on, four UTF-16 units in each word, the first in the low bits.
    PRINT_TEXT = 4;

    /// A column is one field of many objects, packed in staging memory. These words describe it, 64 bits each. This one
    /// is the address of the first object's field on the device.
    COLUMN_FIELD = 0;
    /// How far apart the objects lie.
    COLUMN_STRIDE = 8;
    COLUMN_LENGTH = 16;
    /// The width of a value in bytes, or one of the kinds below.
    COLUMN_KIND = 24;
    /// The address of the values, or the first value of a series.
    COLUMN_VALUES = 32;
    /// What each value of a series adds to the one before.
    COLUMN_STEP = 40;
    COLUMN_BYTES = 48;
    /// Values of 64 bits that need no memory.
    KIND_SERIES = 16;
    /// Addresses, of 64 bits. A negative one is the complement of an index in a table, whose word takes its place.
    KIND_REFERENCES = 17;
    /// Identity hashes of 32 bits, of objects that are numbered from COLUMN_STEP on. They go to no field but into a hash
    /// table: COLUMN_STRIDE zero words at COLUMN_FIELD, a power of two. A zero word follows that counts the hashes which
    /// were there already, and then room for a quarter as many words as the table has: for each such hash, the number of
    /// its first object above that of this one. Numbers begin at 1.
    KIND_HASHES = 18;
    /// Columns of results come down with these words, 64 bits each. COLUMN_FIELD is then that of a reference to the
    /// object, and COLUMN_STEP the field's offset. This is the first word of the header that each must have.
    EXPECT_HEADER = 0;
    /// Each must lie in the heap, and none that a column of KIND_REFERENCES refers to.
    EXPECT_HEAP = 8;
    EXPECT_HEAP_BYTES = 16;
    /// At first 0; 1 if anything was not so.
    EXPECT_UNMET = 24;
    EXPECT_BYTES = 32;

    /// 32 bits: the kernel's number for the type.
    ROW_NUMBER = 0;
    /// 32 bits: the size of an instance, or of an array's element.
    ROW_SIZE = 4;
    /// 32 bits: for an array of references, the id of its component type. For a class with reference fields, the
    /// signed distance from the table's start to their 32-bit offsets, with the class's size after them. Else 0.
    ROW_COMPONENT = 8;
    /// 32 bits: the signed distance from the table's start to the 32-bit ids of all types that this one is assignable to,
    /// itself included, with a 0 after them. Then comes its name, or that of its component type if it is an array:
    /// a length of 32 bits, and as many UTF-16 units.
    ROW_SUPERTYPES = 12;
    /// 32 bits: where the class lies in the class table.
    ROW_CLASS = 16;
    /// A byte for each tested type: 1 if this one is assignable to it. The row is then padded to a multiple of 4.
    ROW_TESTS = 20;
}

/// Places a class's own instance fields, each a name and a descriptor, after its superclass's, which end at `start`.
/// `place` gets each one's index and offset, by ascending offset. Returns where they end.
pub fn lay_out(start: u32, fields: &[(&str, &str)], mut place: impl FnMut(usize, u32)) -> u32 {
    let width = |index: usize| match fields[index].1 {
        "Z" | "B" => 1,
        "C" | "S" => 2,
        "I" | "F" => 4,
        _ => 8,
    };
    let mut order: Vec<_> = (0..fields.len()).collect();
    order.sort_by_key(|&index| (Reverse(width(index)), fields[index]));
    order.into_iter().fold(start, |end, index| {
        let offset = end.next_multiple_of(width(index));
        place(index, offset);
        offset + width(index)
    })
}

/// The names and descriptors of the fields that a `Class` object has on a device, laid out like any class's. The host
/// fills each from the method of the same name (`getName` for `name`), but for these:
/// - `id` is the type id of the class that the object stands for;
/// - `arrayId` is that of its array type, or 0 if the class is itself known only as another's array type;
/// - `selfComparable` is whether `HashMap.comparableClassFor` would return the class for an instance of it.
pub const CLASS_FIELDS: &[(&str, &str)] = &[
    ("id", "I"),
    ("arrayId", "I"),
    ("modifiers", "I"),
    ("isArray", "Z"),
    ("isInterface", "Z"),
    ("isPrimitive", "Z"),
    ("selfComparable", "Z"),
    ("name", "Ljava/lang/String;"),
    ("simpleName", "Ljava/lang/String;"),
    ("canonicalName", "Ljava/lang/String;"),
    ("superclass", "Ljava/lang/Class;"),
    ("componentType", "Ljava/lang/Class;"),
    ("enumConstants", "[Ljava/lang/Object;"),
];

/// The fields that a *view*, which is a `Buffer` or a `MemorySegment`, has on a device beside those that `Buffer` or
/// `AbstractMemorySegmentImpl` declares. Nothing changes them. A view that a kernel makes of another takes the first three.
/// - `$memory` lies `ARRAY_DATA` before the view's first byte, as an array would. It has no header, and may be null;
/// - `$start` is the host's address of that byte, or its offset in an array;
/// - `$refusal` is 1 if its arena is closed, 2 if that is confined to another thread, and else 0;
/// - `$isFromHost` is 1 if it is the host's, and its elements are those of `$memory`;
/// - `$isReadOnly` is 0 or 1, and so is `$swaps`, for a buffer whose class says that it is big-endian;
/// - `$alignMask` is a segment's `maxAlignMask`, and `$alignment` the most that its first byte has;
/// - `$count1` and the like say how many elements of so many bytes a segment has, as far as an `int` goes.
pub const VIEW_FIELDS: &[(&str, &str)] = &[
    ("$memory", "Ljava/lang/Object;"),
    ("$start", "J"),
    ("$refusal", "I"),
    ("$isFromHost", "I"),
    ("$isReadOnly", "I"),
    ("$swaps", "I"),
    ("$alignMask", "I"),
    ("$alignment", "I"),
    ("$count1", "I"),
    ("$count2", "I"),
    ("$count4", "I"),
    ("$count8", "I"),
];

/// Runs the indices with `x_start <= x < x_end` and `y_start <= y < y_end`, in ascending order. `parameters` points at
/// the words that a GPU's entry would take.
pub type CpuEntry = unsafe extern "C" fn(
    thread: *const CpuThread,
    parameters: *const u64,
    x_start: u32,
    x_end: u32,
    y_start: u32,
    y_end: u32,
);

/// What the `cpu` device does for compiled code. Besides these, the code calls only `memcpy`, `memmove` and `memset`.
#[repr(C)]
pub struct CpuThread {
    /// Abandons the call of the entry.
    pub exit: unsafe extern "C" fn(*const CpuThread) -> !,
    pub pause: unsafe extern "C" fn(*const CpuThread),
    pub nano_time: unsafe extern "C" fn(*const CpuThread) -> i64,
    /// For a kernel of grid shape, x first.
    pub thread_index: [u32; 3],
    pub block_index: [u32; 3],
    pub block_size: [u32; 3],
    pub grid_size: [u32; 3],
    pub shared_memory: *mut u8,
    /// Waits for other threads of a grid. The last two arguments are the operation's, or else zero.
    pub meet: unsafe extern "C" fn(*const CpuThread, Meeting, u64, u32) -> u32,
}

/// What a thread of a grid waits for on the processor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Meeting {
    /// Takes a vote, and gives 1 if any in the block is not zero.
    Barrier,
    /// Takes a vote, and gives a bit for each lane whose vote is not zero.
    Ballot,
    /// Takes a value and a lane, and gives that lane's value.
    Shuffle,
    /// Takes an address and the value that its 32 bits must leave. It may return early.
    Change,
}
