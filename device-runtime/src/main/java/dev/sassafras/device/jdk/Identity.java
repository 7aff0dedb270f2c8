package dev.sassafras.device.jdk;

import dev.sassafras.device.AlwaysInline;
import dev.sassafras.device.Raw;
import dev.sassafras.device.Replaces;
import dev.sassafras.device.Unchecked;
import dev.sassafras.internal.jni.Abi;

/** The native methods that every object has. */
@Unchecked
final class Identity {
    private Identity() {}

    @Replaces("java/lang/Object.getClass()Ljava/lang/Class;")
    static Class<?> classOf(Object self) {
        return Raw.classTable()[Raw.classIndex(Raw.typeId(self))];
    }

    /** Addresses recur, from index to index and from launch to launch, so a new object's hash is random. */
    @Replaces({"java/lang/Object.hashCode()I", "java/lang/System.identityHashCode(Ljava/lang/Object;)I"})
    static int hash(Object object) {
        if (object == null) {
            return 0;
        }
        int hash = Raw.loadInt(object, Abi.HEADER_HASH);
        if (hash == 0) {
            int drawn = Math.max(1, (int) (Randomness.nextSeed(null) >>> 33));
            hash = Raw.compareAndExchange(object, Abi.HEADER_HASH, 0, drawn);
            hash = hash == 0 ? drawn : hash;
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
