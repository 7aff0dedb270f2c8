package dev.sassafras.internal.host;

import dev.sassafras.internal.Throwables;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.List;

/** Reads the constant pool of a lambda's class, which has no class file. */
final class ConstantPools {
    private static final Class<?> POOL = Internals.jdkClass("jdk.internal.reflect.ConstantPool");
    private static final MethodHandle POOL_OF = Internals.erasedMethod(Class.class, "getConstantPool");
    private static final MethodHandle SIZE = Internals.erasedMethod(POOL, "getSize");
    private static final MethodHandle TAG = Internals.erasedMethod(POOL, "getTagAt", int.class);
    private static final MethodHandle TEXT = Internals.erasedMethod(POOL, "getUTF8At", int.class);
    private static final MethodHandle MEMBER = Internals.erasedMethod(POOL, "getMemberRefInfoAt", int.class);

    private ConstantPools() {}

    /** Lists the pool's texts and the parts of its member references, in order, leaving out the class's own name. */
    static List<String> describe(Class<?> lambdaClass) {
        List<String> parts = new ArrayList<>();
        try {
            Object pool = POOL_OF.invokeExact((Object) lambdaClass);
            for (int index = 1, size = (int) SIZE.invokeExact(pool); index < size; index++) {
                switch (((Enum<?>) (Object) TAG.invokeExact(pool, index)).name()) {
                    case "UTF8" -> parts.add((String) (Object) TEXT.invokeExact(pool, index));
                    case "FIELDREF", "METHODREF", "INTERFACEMETHODREF" ->
                        parts.addAll(List.of((String[]) (Object) MEMBER.invokeExact(pool, index)));
                    default -> {}
                }
            }
        } catch (Throwable e) {
            throw Throwables.rethrow(e);
        }
        String ownName = LambdaClasses.holderName(lambdaClass).replace('.', '/') + LambdaClasses.NAME_MARK;
        parts.removeIf(part -> part.contains(ownName));
        return parts;
    }
}
