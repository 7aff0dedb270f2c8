// Generated from kernel-image/src/abi.rs by kernel-image/tests/java_abi.rs.
package dev.sassafras.internal.jni;

import java.util.List;

/** The memory layout that compiled code and the run time share. */
public final class Abi {
    public static final int OBJECT_ALIGNMENT = 8;

    /** 32 bits: the device's id of the object's class. Ids start at 1. */
    public static final int HEADER_TYPE = 0;

    /** 32 bits: the identity hash, or 0 while an object made on the device has none. */
    public static final int HEADER_HASH = 4;

    /** 32 bits: one more than the index that holds the monitor, or 0. */
    public static final int HEADER_LOCK_OWNER = 8;

    /** 16 bits: how often the owner has entered the monitor again. */
    public static final int HEADER_LOCK_DEPTH = 12;

    /**
     * 16 bits: 0, but while a collector has the object on its list. In an object of the launch's own block, 1 once its
     * monitor has been entered.
     */
    public static final int HEADER_MARK = 14;

    public static final int HEADER_BYTES = 16;

    /** 32 bits. */
    public static final int ARRAY_LENGTH = 16;

    public static final int ARRAY_DATA = 24;

    /** Stands for a reference that the kernel may overwrite but never reads. */
    public static final int UNSENT = 1;

    /**
     * 32 bits, unsigned, at first all ones: indices from this one on may give up. A failure lowers it to its own
     * index; a thread that obeys SIGNAL_STOP, or asks for a rerun, sets it to 0.
     */
    public static final int LAUNCH_STOP = 0;

    /** 32 bits: 0, or the RERUN_ bits. A launch that sets any has no outcome. */
    public static final int LAUNCH_RERUN = 4;

    /** 32 bits: held while the failure is written. */
    public static final int LAUNCH_FAILURE_LOCK = 8;

    /** 32 bits: 0, or one of the FAILURE_ kinds. */
    public static final int LAUNCH_FAILURE_KIND = 12;

    /** 32 bits. */
    public static final int LAUNCH_FAILURE_INDEX = 16;

    /** 32 bits. */
    public static final int LAUNCH_FAILURE_SITE = 20;

    /** 64 bits. */
    public static final int LAUNCH_FAILURE_PATH = 24;

    /** 64 bits. */
    public static final int LAUNCH_FAILURE_A = 32;

    /** 64 bits. */
    public static final int LAUNCH_FAILURE_B = 40;

    /** 32 bits, at first 0: the tick of the device's clock in which a thread last looked at the signals. */
    public static final int LAUNCH_SIGNALS_TICK = 48;

    /**
     * 64 bits: 0, or the address of 32 bits in the host's memory that a failure sets to 1. The host then need not
     * fetch the block to learn that all went well.
     */
    public static final int LAUNCH_ALARM = 56;

    /** 64 bits: those of the number that a reduction gave. */
    public static final int LAUNCH_RESULT = 64;

    /** 64 bits: how many tasks have been added. A request that fails counts too. */
    public static final int LAUNCH_ADDED_TASKS = 72;

    /** 32 bits: 1 once a task has been added for the host. */
    public static final int LAUNCH_HAS_HOST_TASKS = 80;

    /** 64 bits, random at first: each thread that needs random numbers takes its seed from here. */
    public static final int LAUNCH_SEED = 88;

    /** 64 bits, with RERUN_SHARED: the length that a shared array needs, above the number of its slot. */
    public static final int LAUNCH_SHARED_REQUEST = 104;

    /** 64 bits: how many blocks have ended, above how many have ended or wait at the grid's barrier. */
    public static final int LAUNCH_GRID_COUNTS = 112;

    /** 32 bits: twice the number of times that the grid has met, and one more once it is to stop. */
    public static final int LAUNCH_GRID_ROUND = 120;

    /**
     * 64 bits: the address of the heap's first free byte, a multiple of 128 at first. From there to the limit all is
     * zero. Threads take chunks, so the used part has gaps, and a failed request moves it past the limit.
     */
    public static final int LAUNCH_HEAP_CURSOR = 128;

    /** A reference: a text that is about to be printed. */
    public static final int LAUNCH_PRINTING = 232;

    /** 64 bits: the address of the last text that was printed, or 0. Each is a long[] of the PRINT_ words. */
    public static final int LAUNCH_PRINTED = 240;

    /**
     * 4 times 16 bits from the host, for a kernel that reads `Locale.defaultFormatLocale`: that locale's zero digit,
     * decimal separator, grouping separator, and size of a group or 0.
     */
    public static final int LAUNCH_NUMBER_SYMBOLS = 248;

    /** 64 bits. This and all below but static fields stay as the host wrote them. */
    public static final int LAUNCH_HEAP_LIMIT = 256;

    /** 64 bits: the address of the row for type id 0. */
    public static final int LAUNCH_TYPE_TABLE = 264;

    /** 32 bits: how much stack a thread of a recursive kernel has beyond `LAUNCH_RECURSION_BYTES`, for other calls. */
    public static final int LAUNCH_STACK_RESERVE = 272;

    /** 32 bits: 1 if recursion that fills the stack is to ask for a larger one, and 0 if it is to go on in the heap. */
    public static final int LAUNCH_MAY_GROW_STACK = 276;

    /**
     * 32 bits of the host's choosing that name the variant. An exception made on the device has in its `backtrace`
     * field a long[] of this, a site and a path; or null, if it keeps no trace.
     */
    public static final int LAUNCH_VARIANT = 280;

    /** 32 bits: how much of the stack recursion may take. */
    public static final int LAUNCH_RECURSION_BYTES = 284;

    /** 64 bits: the address of the SIGNAL_ words. */
    public static final int LAUNCH_SIGNALS = 288;

    /** 64 bits: the size of the block that begins with these words, and holds the host's objects. */
    public static final int LAUNCH_BLOCK_BYTES = 296;

    /** 64 bits: the address of the COLLECTOR_ words, or 0 if the launch frees nothing and uses the heap's cursor. */
    public static final int LAUNCH_COLLECTOR = 320;

    /**
     * The PASS_ words, 64 bits each. Reductions, scans and tasks run their kernel in passes, and the host sets these
     * before each. In other launches they are 0.
     */
    public static final int LAUNCH_PASS = 336;

    /** 32 bits: 1 if all of a grid's blocks run at once. */
    public static final int LAUNCH_IS_COOPERATIVE = 332;

    /** The kernel's slots, 8 bytes each. */
    public static final int LAUNCH_SLOTS = 384;

    /**
     * 32 bits: 1 once the host wants the kernel to stop. These words lie in the host's memory, so that stopping needs
     * no call to the driver, which may itself be waiting for the kernel.
     */
    public static final int SIGNAL_STOP = 0;

    /** 32 bits: 1 once the kernel is known to be running, and not waiting behind another. */
    public static final int SIGNAL_BEGUN = 4;

    /** 32 bits: 1 once a thread has obeyed SIGNAL_STOP. */
    public static final int SIGNAL_OBEYED = 8;

    public static final int SIGNAL_BYTES = 64;

    /** The ways in which a kernel uses a field, or an array's elements, that matter to the host's other threads. */
    public static final int SHARING_PLAIN = 1;

    /** While it may hold a monitor, or as a volatile. */
    public static final int SHARING_GUARDED = 2;

    /** By an atomic update that is none of those below. */
    public static final int SHARING_UPDATE = 4;

    /** By an atomic update of an integer, whose result it drops. */
    public static final int SHARING_ADD = 8;

    public static final int SHARING_MIN = 16;

    public static final int SHARING_MAX = 32;

    public static final int SHARING_AND = 64;

    public static final int SHARING_OR = 128;

    public static final int SHARING_XOR = 256;

    /** The address of the memory that the pass works in. */
    public static final int PASS_SCRATCH = 0;

    /** How many terms or values there are; or how many tasks the first wave has. */
    public static final int PASS_SIZE = 8;

    /** One of the STEP_ kinds. */
    public static final int PASS_STEP = 16;

    /**
     * A reduction's worker, which is a thread or a warp, takes 2 to this power of consecutive terms. The scratch
     * starts with a zero word for each worker. One more word for each warp follows, or this many and one for each thread.
     */
    public static final int PASS_TERMS_SHIFT = 24;

    /** The address of a scan's values, a word each; 0 for those of the array. */
    public static final int PASS_VALUES = 24;

    /** The number of the wave's first task. */
    public static final int PASS_FIRST_TASK = 24;

    /** How many tasks the scratch has room for. */
    public static final int PASS_TASK_CAPACITY = 32;

    /** The index of a reduction's first term: the first of a node. */
    public static final int PASS_FIRST_TERM = 32;

    /**
     * A reduction stops at the nodes of its tree that hold 2 to this power of terms; with 31, at the root. An object
     * goes to the element of the results that has the node's number. A number goes to the first word that the node's
     * first worker has after the zero words.
     */
    public static final int PASS_NODE_SHIFT = 40;

    public static final int PASS_BYTES = 48;

    public static final int STEP_REDUCE = 1;

    /**
     * Scans each tile of values by itself, and stores its total in the scratch. A tile takes a warp on a GPU, and a
     * thread on the processor.
     */
    public static final int STEP_SCAN_TILES = 2;

    /** With the totals scanned, combines the total before each tile into its values, with a thread for each. */
    public static final int STEP_SCAN_SPREAD = 3;

    public static final int STEP_TASKS = 4;

    public static final int STEP_TASKS_WITH_HANDLER = 5;

    public static final int SCAN_TILE = 1024;

    /** A reference. Tasks are numbered as they are added, and each has such a record in the scratch. */
    public static final int TASK_OBJECT = 0;

    /** A reference, or null. */
    public static final int TASK_CONTINUATION = 8;

    /**
     * 32 bits: the number of the task that waits for this one; or, with all bits flipped, the place in the first wave
     * of the task that this one is or continues.
     */
    public static final int TASK_PARENT = 16;

    /** 32 bits: 1 if the host runs it. */
    public static final int TASK_IS_FOR_HOST = 20;

    /** 64 bits: how many of its children are not done. */
    public static final int TASK_PENDING = 24;

    public static final int TASK_BYTES = 32;

    /** The size of the block that starts with these words, 64 bits each. The tables follow, then the heap. */
    public static final int COLLECTOR_BYTES = 0;

    /**
     * A bitmap has a bit for each 8 bytes, and is given by where the bit for address 0 would be. This one covers the
     * objects that other threads or the host may reach.
     */
    public static final int COLLECTOR_PUBLISHED = 8;

    /** This one covers those too, and the private objects that their thread's last collection found alive. */
    public static final int COLLECTOR_OCCUPIED = 16;

    /** In the stress mode, a bitmap of the objects that are not yet poisoned; else 0. */
    public static final int COLLECTOR_UNPOISONED = 24;

    /** The address of the ARENA_ records. */
    public static final int COLLECTOR_ARENAS = 32;

    public static final int COLLECTOR_ARENA_COUNT = 40;

    /** The range of indices. Outside a grid, the kernel is launched with a thread for each arena instead. */
    public static final int COLLECTOR_WIDTH = 48;

    public static final int COLLECTOR_HEIGHT = 56;

    /** How many indices a thread of the processor takes at once. */
    public static final int COLLECTOR_BATCH = 64;

    /** 1 if no rerun could give a thread more room. */
    public static final int COLLECTOR_IS_LAST_RESORT = 72;

    /** From here on the words are the kernel's to write. This one is the first index that no thread has taken. */
    public static final int COLLECTOR_NEXT_INDEX = 128;

    /** The first byte of the reserve, behind the arenas, that no thread has taken. It may pass the end. */
    public static final int COLLECTOR_RESERVE = 136;

    /** The sum of all objects' sizes. */
    public static final int COLLECTOR_ALLOCATED = 144;

    /** How many bytes of the arenas have been touched. */
    public static final int COLLECTOR_TOUCHED = 152;

    public static final int COLLECTOR_COLLECTIONS = 160;

    /** The most bytes that an index may have needed at once. */
    public static final int COLLECTOR_NEED = 168;

    /** The most that one needed when it found no room: its private objects that were alive, and its request. */
    public static final int COLLECTOR_UNMET_NEED = 176;

    /** A word for each site: how many times it has taken its thread's total past a multiple of 2^SITE_SAMPLE_SHIFT. */
    public static final int COLLECTOR_SITES = 256;

    public static final int SITE_SAMPLE_SHIFT = 10;

    /**
     * An arena is the part of the heap that one thread at a time allocates in. Its bounds are multiples of
     * ARENA_ALIGNMENT, so that no two share a word of a bitmap.
     */
    public static final int ARENA_START = 0;

    public static final int ARENA_END = 8;

    /** How many of its bytes were free when it was laid out. */
    public static final int ARENA_CAPACITY = 16;

    /** Where the next index begins to look for room. */
    public static final int ARENA_FLOOR = 24;

    /** From here on nothing has been allocated in it. */
    public static final int ARENA_TOUCHED = 32;

    /** How many more bytes may be published. Once this is negative, its thread takes no further index. */
    public static final int ARENA_BUDGET = 40;

    /** In a grid: how many threads have finished with it. */
    public static final int ARENA_TURN = 48;

    /** In the stress mode: 0, or the end of the objects that the host has found dead, for the thread to poison. */
    public static final int ARENA_DEAD_END = 56;

    public static final int ARENA_BYTES = 64;

    public static final int ARENA_ALIGNMENT = 512;

    /** The stack that a thread keeps its allocator's state in. */
    public static final int WORKER_BYTES = 352;

    /**
     * A frame of roots is a link to the next one, then so many references. A link is an address, with a bit for each
     * reference that is alive in its uppermost bits.
     */
    public static final int ROOTS_IN_FRAME = 16;

    /** The last link. */
    public static final int ROOTS_END = 1;

    /** A request for memory holds its site from this bit on, above its size. */
    public static final int REQUEST_SITE_SHIFT = 40;

    public static final int RERUN_HEAP = 1;

    public static final int RERUN_STACK = 2;

    /** Recursion has filled a stack that cannot grow, in a variant that has no frames in the heap. */
    public static final int RERUN_HEAP_FRAMES = 4;

    public static final int RERUN_TASKS = 16;

    /** A shared array's length is not the planned one. */
    public static final int RERUN_SHARED = 64;

    /** A thread came to the grid's barrier, and not all blocks run at once. */
    public static final int RERUN_GRID = 128;

    /** Some of a block's threads came to its own barrier, and others to the grid's. */
    public static final int RERUN_MIXED_BARRIERS = 256;

    /** What a kernel of `launch` uses. Each has this first bit. */
    public static final int BLOCK_LAUNCH = 1;

    public static final int BLOCK_SHARED_ARRAYS = 2;

    public static final int BLOCK_BARRIER = 4;

    public static final int BLOCK_WARP = 8;

    public static final int BLOCK_NAMED_BARRIERS = 16;

    public static final int BLOCK_GRID_BARRIER = 32;

    /** Its shared memory begins with the words below, up to SHARED_CONTROL_BYTES. */
    public static final int BLOCK_CONTROL = 64;

    /** 32 bits: 0, or the mark of the barrier at which the block stops. */
    public static final int SHARED_STOP = 0;

    /** 32 bits: the mark of the last barrier for which a thread waits for the other blocks. */
    public static final int SHARED_DELEGATE = 4;

    /** 32 bits: how many threads have ended. */
    public static final int SHARED_ENDED = 8;

    /** 32 bits for each. */
    public static final int SHARED_NAMED_BARRIERS = 16;

    public static final int NAMED_BARRIERS = 16;

    public static final int SHARED_CONTROL_BYTES = 80;

    /** Each shared array has a cell of shared memory, whose offset and size are multiples of this. */
    public static final int SHARED_ALIGNMENT = 16;

    /** Where in its cell an array's elements begin, right after its header. */
    public static final int SHARED_DATA = 32;

    public static final int FAILURE_NULL = 1;

    /** A is the index and B the length. */
    public static final int FAILURE_BOUNDS = 2;

    public static final int FAILURE_DIVISOR = 3;

    /** A is the size. */
    public static final int FAILURE_ARRAY_SIZE = 4;

    /** A is the object's type id and B the index of the wanted type. */
    public static final int FAILURE_CAST = 5;

    /** A is the value's type id. */
    public static final int FAILURE_STORE = 6;

    public static final int FAILURE_STACK_OVERFLOW = 7;

    /** A is the exception. */
    public static final int FAILURE_THROWN = 8;

    /** A is the index of a message. */
    public static final int FAILURE_UNSUPPORTED = 9;

    /** A is an object for whose class a virtual call has no code. */
    public static final int FAILURE_UNKNOWN_TYPE = 10;

    /** A is the type id of a class that the host has yet to initialise. */
    public static final int FAILURE_UNINITIALIZED = 11;

    /** Of `System.arraycopy`; `CopyMessages.java` describes A and B. */
    public static final int FAILURE_ARRAY_COPY = 16;

    /** The address of the text that was printed before, or 0. */
    public static final int PRINT_PREVIOUS = 0;

    public static final int PRINT_INDEX = 1;

    /** 1 for `System.out`, 2 for `System.err`. */
    public static final int PRINT_STREAM = 2;

    public static final int PRINT_LENGTH = 3;

    /** From here on, four UTF-16 units in each word, the first in the low bits. */
    public static final int PRINT_TEXT = 4;

    /**
     * A column is one field of many objects, packed in staging memory. These words describe it, 64 bits each. This one
     * is the address of the first object's field on the device.
     */
    public static final int COLUMN_FIELD = 0;

    /** How far apart the objects lie. */
    public static final int COLUMN_STRIDE = 8;

    public static final int COLUMN_LENGTH = 16;

    /** The width of a value in bytes, or one of the next two kinds, whose values take 8. */
    public static final int COLUMN_KIND = 24;

    /** The address of the values, or the first value of a series. */
    public static final int COLUMN_VALUES = 32;

    /** What each value of a series adds to the one before. */
    public static final int COLUMN_STEP = 40;

    public static final int COLUMN_BYTES = 48;

    /** Values that need no memory. */
    public static final int KIND_SERIES = 16;

    /** Addresses. A negative one is the complement of an index in a table, whose word takes its place. */
    public static final int KIND_REFERENCES = 17;

    /** 32 bits: the kernel's number for the type. */
    public static final int ROW_NUMBER = 0;

    /** 32 bits: the size of an instance, or of an array's element. */
    public static final int ROW_SIZE = 4;

    /**
     * 32 bits: for an array of references, the id of its component type. For a class with reference fields, the
     * distance from the table's start to their 32-bit offsets, with the class's size after them. Else 0.
     */
    public static final int ROW_COMPONENT = 8;

    /**
     * 32 bits: the distance from the table's start to the 32-bit ids of all types that this one is assignable to,
     * itself included, with a 0 after them. Then comes its name, or that of its component type if it is an array:
     * a length of 32 bits, and as many UTF-16 units.
     */
    public static final int ROW_SUPERTYPES = 12;

    /** A byte for each tested type: 1 if this one is assignable to it. The row is then padded to a multiple of 4. */
    public static final int ROW_TESTS = 16;

    public static final List<ClassField> CLASS_FIELDS = List.of(
            new ClassField("id", "I"),
            new ClassField("arrayId", "I"),
            new ClassField("modifiers", "I"),
            new ClassField("isArray", "Z"),
            new ClassField("isInterface", "Z"),
            new ClassField("isPrimitive", "Z"),
            new ClassField("selfComparable", "Z"),
            new ClassField("name", "Ljava/lang/String;"),
            new ClassField("simpleName", "Ljava/lang/String;"),
            new ClassField("canonicalName", "Ljava/lang/String;"),
            new ClassField("superclass", "Ljava/lang/Class;"),
            new ClassField("componentType", "Ljava/lang/Class;"),
            new ClassField("enumConstants", "[Ljava/lang/Object;"));

    /** A field that a {@code Class} object has on a device. */
    public record ClassField(String name, String descriptor) {}

    private Abi() {}
}
