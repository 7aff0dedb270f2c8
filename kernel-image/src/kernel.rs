//! A compiled kernel: what it is for, its code, and what it was made from.

use crate::{ArrayUse, BlockNeeds, BlockSchedule, FieldUse, Footprint, Mapping, Parameter, Slot, Traces};
use serde::{Deserialize, Serialize};

/// The kernels that one class is, or holds as lambdas.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Image {
    pub holder: String,
    pub kernels: Vec<Kernel>,
}

/// An index into [`Kernel::types`].
pub type TypeIndex = u32;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Kernel {
    /// For people: `com.acme.Pricer.lambda$main$0 (Pricer.java:41)`.
    pub name: String,
    pub operation: Operation,
    /// The classes of the kernel objects that it serves. Several only for a `run` over mixed classes.
    pub subjects: Vec<TypeIndex>,
    /// For `run`: the holder of the kernel that serves lists in which this one's class is mixed with others.
    pub mixed_holder: Option<String>,

    /// Every type that the kernel names. The type number of the one at index `k` is `k + 1`; any other class's is 0.
    pub types: Vec<Type>,
    /// The types that rows of the type table answer `instanceof` for, in this order.
    pub tested_types: Vec<TypeIndex>,
    pub type_row_bytes: u32,
    pub closed_types: Vec<ClosedType>,
    /// Likewise, but a call tests for other classes, and fails with `abi::FAILURE_UNKNOWN_TYPE`.
    pub open_types: Vec<ClosedType>,
    /// The classes that it makes instances of.
    pub instance_sizes: Vec<InstanceSize>,
    /// The classes that the host initialises before a launch: the JDK's, and those for which nobody can tell.
    pub initialized: Vec<TypeIndex>,

    pub slots: Vec<Slot>,
    pub fields: Vec<FieldUse>,
    pub array_uses: Vec<ArrayUse>,
    /// Whether it may enter a monitor, which writes to the header of an object that it otherwise only reads.
    pub uses_monitors: bool,
    /// Whether an index that needs the host fails the launch.
    pub strict: bool,
    /// The host's objects whose identity it may observe. Any other that it does not write may lie on the device twice,
    /// and without its identity hash.
    pub observed_types: Vec<ObservedType>,

    /// The best first. The last has no requirement.
    pub variants: Vec<Variant>,
    /// The texts of `Failure::Unsupported`.
    pub messages: Vec<String>,
    pub omissions: Vec<Omission>,

    pub dependencies: Vec<Dependency>,
    pub assumptions: Vec<Assumption>,
    pub companions: Vec<Companion>,
    /// Empty unless the kernel object is a pipeline's. Then it is part 0, and the code is right only for one that fits.
    pub form: Vec<Part>,
    pub footprint: Footprint,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct InstanceSize {
    pub ty: TypeIndex,
    pub bytes: u32,
}

/// A method that the compiler left out for lack of room, and would take in if its class were named.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Omission {
    /// Among the kernel's messages.
    pub message: u32,
    pub class_name: String,
}

/// A function that a launch takes beside its kernel object, such as a reduction's combiner.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Companion {
    pub role: Role,
    /// The code is right for these alone, so any other is refused before the launch.
    pub classes: Vec<TypeIndex>,
}

/// An object among the stages and functions of a pipeline's kernel.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Part {
    pub ty: TypeIndex,
    /// A field that is not listed may hold anything.
    pub fields: Vec<PartField>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PartField {
    pub name: String,
    /// It holds an object that fits one of these; or null, if there are none.
    pub parts: Vec<u32>,
}

/// What one of a launch's arguments is to its kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Role {
    /// The user's function: a kernel, a term, an accumulator or a scan's operator.
    Kernel,
    /// In the place of that, a `Kernel[]` with no nulls.
    Jobs,
    /// An `Object[]` of a list's items, or of the first tasks.
    Items,
    /// An `Object[]` for a map's results, or for a reduction's if they are objects.
    Results,
    /// An `Object[]` that holds the array to scan.
    Values,
    /// A reduction's combiner, or its merger.
    Combiner,
    Factory,
    /// The `TaskQueue`.
    Queue,
    /// A `long[]`: a `long` count, and the logarithm of how many of its indices each of the launch's own stands for.
    Count,
}

impl Role {
    /// By the numbers that stand for them in the IR.
    pub const ALL: [Role; 9] = [
        Role::Kernel,
        Role::Jobs,
        Role::Items,
        Role::Results,
        Role::Values,
        Role::Combiner,
        Role::Factory,
        Role::Queue,
        Role::Count,
    ];
}

/// The method of `Device` that a kernel serves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Operation {
    ForEachIndex,
    ForEachPoint,
    ForEachItem,
    MapItems,
    MapRange,
    ReduceRange,
    ReduceRangeToInt,
    ReduceRangeToLong,
    ReduceRangeToFloat,
    ReduceRangeToDouble,
    ReduceItems,
    ReduceItemsToInt,
    ReduceItemsToLong,
    ReduceItemsToFloat,
    ReduceItemsToDouble,
    CollectRange,
    CollectItems,
    ScanInts,
    ScanLongs,
    ScanFloats,
    ScanDoubles,
    Drain,
    Run,
    Launch,
    ForEachLongIndex,
    ReduceLongRange,
    ReduceLongRangeToInt,
    ReduceLongRangeToLong,
    ReduceLongRangeToFloat,
    ReduceLongRangeToDouble,
    CollectLongRange,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[expect(clippy::large_enum_variant, reason = "a kernel names some hundreds of types at most")]
pub enum Type {
    /// A class, an interface or an array type.
    Named {
        name: String,
    },
    Lambda {
        lambda: Lambda,
    },
}

/// A lambda's class has no lasting name, so it is described by the arguments of `LambdaMetafactory` that made it.
/// Its captures are the fields `arg$1` and on.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Lambda {
    pub holder: String,
    /// A method descriptor: from the captures to the functional interface.
    pub factory: String,
    pub method_name: String,
    pub erased_descriptor: String,
    pub instantiated_descriptor: String,
    /// A reference kind (JVMS 5.4.3.5).
    pub target_kind: u8,
    pub target_owner: String,
    pub target_name: String,
    pub target_descriptor: String,
    pub serializable: bool,
    pub marker_interfaces: Vec<String>,
    pub bridge_descriptors: Vec<String>,
}

/// The code calls methods of `base` without testing for other classes than `known`, so an object of any other subtype
/// is refused before the launch.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClosedType {
    pub base: TypeIndex,
    pub known: Vec<TypeIndex>,
}

/// The objects of one class or, unless it is `exact`, of any subtype.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ObservedType {
    pub name: String,
    pub exact: bool,
}

/// One compilation of a kernel, for the launches that meet its requirement.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variant {
    /// Needs that no array which is reached through a written [`ArrayUse`] is also reached through another one, and that
    /// each parameter which is a view's memory is aligned as an array is.
    pub separate_arrays: bool,
    /// Needs that each parameter which is a buffer's `bigEndian` or `$swaps` is 0.
    #[serde(default)]
    pub native_order: bool,
    pub shape: Shape,
    pub mapping: Mapping,
    /// A launch takes one of these where it suits its numbers.
    #[serde(default)]
    pub block_schedules: Vec<BlockSchedule>,
    /// What the entry takes after the launch block's address, the width and the height.
    pub parameters: Vec<Parameter>,
    pub allocates: bool,
    /// It holds the collector, which it lacks if it allocates only on its way to a failure.
    pub collects: bool,
    /// Some of its objects lie on the stack, as far as `abi::LAUNCH_PRIVATE_BYTES` gives room.
    pub has_private_heap: bool,
    /// Its depth of calls has no bound, so it checks its stack.
    pub recursive: bool,
    /// Its recursion goes on in the heap when the stack is full. A recursion that deep needs such a variant.
    pub heap_frames: bool,
    /// It holds a call of something that no device can run.
    pub may_hand_back: bool,
    pub blocks: BlockNeeds,
    pub traces: Traces,
    /// The name of the entry in both kinds of code.
    pub entry: String,
    pub ptx: String,
    /// A position-independent ELF object for x86-64-v3.
    #[serde(with = "serde_bytes")]
    pub cpu_object: Vec<u8>,
}

/// The first line of PTX that is fit to be compiled function by function, and is too large to be compiled whole.
pub const SEPARATE_FUNCTIONS: &str = "// Each function is compiled separately.\n";

/// The end of each instruction that tells a variant's PTX whether it collects. The collector takes registers and time
/// to compile, so a launch that frees nothing runs code from which the driver has dropped it.
pub const COLLECTOR_OFF: &str = "0; // whether to collect";

impl Variant {
    pub fn needs_rectangles(&self) -> bool {
        self.parameters
            .iter()
            .any(|parameter| matches!(parameter.rows, crate::RowFact::Stride | crate::RowFact::CubeStride))
    }

    pub fn switch_collector_on(&mut self) {
        self.ptx = self.ptx.replace(COLLECTOR_OFF, &COLLECTOR_OFF.replacen('0', "1", 1));
    }
}

/// How a GPU thread finds its index. Threads beyond the width or the height do nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shape {
    /// `x = blockIdx.x * blockDim.x + threadIdx.x`.
    Line,
    /// `x` likewise, and `y = (blockIdx.z * gridDim.y + blockIdx.y) * blockDim.y + threadIdx.y`.
    Plane,
    /// The user's grid.
    Grid,
}

/// A class that the code was made from. The kernel is stale unless the running class has the same
/// `class_file::Fingerprints`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dependency {
    pub class: String,
    /// The methods and fields that were looked for in it, found or not.
    pub members: Vec<String>,
    pub declarations: u64,
    /// 0 unless its annotations may set the kernel's options.
    pub options: u64,
    pub methods: Vec<MethodCode>,
    pub exact_statics: Vec<ExactStatic>,
}

/// A method whose code was compiled in, or read to learn something.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MethodCode {
    pub method: String,
    pub instructions: u64,
    pub whole: u64,
}

/// A static final field that holds an object of this class, to judge by an initialiser that may not be the one that ran.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExactStatic {
    pub field: String,
    pub descriptor: String,
    pub class: String,
}

/// A static field of an integral or boolean type whose value was compiled in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Assumption {
    pub class: String,
    pub field: String,
    pub value: i64,
}
