package dev.sassafras.device.jdk;

import dev.sassafras.device.AlwaysInline;
import dev.sassafras.device.Raw;
import dev.sassafras.device.Replaces;
import dev.sassafras.device.Unchecked;
import dev.sassafras.internal.jni.Abi;

/** The native methods that every object has. */
@Unchecked
final class Identity {
    private static final long GOLDEN_RATIO = 0x9e3779b97f4a7c15L;

    private Identity() {}

    @Replaces("java/lang/Object.getClass()Ljava/lang/Class;")
    static Class<?> classOf(Object self) {
        return Raw.classTable()[Raw.typeId(self)];
    }

    /** Objects never move, so threads that race to give a new one its hash all store the same. */
    @Replaces({"java/lang/Object.hashCode()I", "java/lang/System.identityHashCode(Ljava/lang/Object;)I"})
    static int hash(Object object) {
        if (object == null) {
            return 0;
        }
        int hash = Raw.loadInt(object, Abi.HEADER_HASH);
        if (hash == 0) {
            hash = Math.max(1, (int) (Raw.addressOf(object) * GOLDEN_RATIO >>> 33));
            Raw.store(object, Abi.HEADER_HASH, hash);
        }
        return hash;
    }

    @AlwaysInline
    @Replaces("java/lang/Object.clone()Ljava/lang/Object;")
    static Object copy(Object self) throws CloneNotSupportedException {
        if (self instanceof Cloneable) {
            return Raw.copyInstance(self);
        }
        throw new CloneNotSupportedException(self.getClass().getName());
    }

    @Replaces("java/lang/System.nanoTime()J")
    static long nanoTime() {
        return Raw.nanoTime();
    }

    /** It is only a hint. */
    @Replaces("java/lang/System.gc()V")
    static void gc() {}
}
