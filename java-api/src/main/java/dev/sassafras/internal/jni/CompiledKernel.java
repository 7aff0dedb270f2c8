package dev.sassafras.internal.jni;

import java.util.List;

/**
 * What a kernel is for, what it needs from the host, and what it was made from. Types are indices into {@code types}.
 *
 * @param name for people
 * @param subjects the classes of the kernel objects that it serves
 * @param mixedHolder null, or the holder of the kernel that runs lists in which this one's class is mixed with others
 * @param types the type at index {@code k} has the number {@code k + 1}; any other class has 0
 * @param testedTypes the types that rows of the type table answer {@code instanceof} for, in this order
 * @param openTypes like closed types, but a call tests for other classes, with {@link Abi#FAILURE_UNKNOWN_TYPE}
 * @param initialized the classes that the host initialises before a launch: the JDK's, and those for which nobody can
 *     tell
 * @param variants the best first; the last has no requirement
 * @param messages the texts for {@link Abi#FAILURE_UNSUPPORTED}
 */
public record CompiledKernel(
        String name,
        Operation operation,
        int[] subjects,
        String mixedHolder,
        List<Type> types,
        int[] testedTypes,
        List<ClosedType> closedTypes,
        List<ClosedType> openTypes,
        List<InstanceSize> instanceSizes,
        int[] initialized,
        List<Slot> slots,
        List<FieldUse> fields,
        List<ArrayUse> arrayUses,
        boolean usesMonitors,
        List<ObservedType> observedTypes,
        List<Variant> variants,
        List<String> messages,
        List<Dependency> dependencies,
        List<Assumption> assumptions,
        List<Companion> companions,
        Footprint footprint) {

    /** The launch's argument in this role is a function, and the code is right only if it is of one of these classes. */
    public record Companion(Role role, int[] classes) {}

    /** An object of a subtype of {@code base} that is not among {@code known} is refused before the launch. */
    public record ClosedType(int base, int[] known) {}

    /** The kernel may observe the identity of the objects of this class or, unless it is exact, of any subtype. */
    public record ObservedType(String name, boolean exact) {}

    /** A class that the kernel makes instances of. */
    public record InstanceSize(int type, int bytes) {}

    /**
     * A class that the code was made from. The kernel is stale unless the running class has the same {@link
     * Fingerprints}.
     *
     * @param members the methods and fields that were looked for in it, found or not
     * @param options 0 unless its annotations may set the kernel's options
     */
    public record Dependency(
            String className,
            List<String> members,
            long declarations,
            long options,
            List<MethodCode> methods,
            List<ExactStatic> exactStatics) {}

    /** A method whose code was compiled in, or read to learn something. */
    public record MethodCode(String method, long instructions, long whole) {}

    /** A static final field that the code takes to hold null or an object of exactly this class. */
    public record ExactStatic(String field, String descriptor, String className) {}

    /** A static field of an integral or boolean type whose value was compiled in. */
    public record Assumption(String className, String field, long value) {}
}
