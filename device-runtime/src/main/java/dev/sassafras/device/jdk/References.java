package dev.sassafras.device.jdk;

import dev.sassafras.device.Alias;
import dev.sassafras.device.BySpecification;
import dev.sassafras.device.Replaces;

/** Soft and weak references are strong ones while a launch runs, as if the JVM had not collected meanwhile. */
@BySpecification
final class References {
    private References() {}

    @Replaces({"java/lang/ref/Reference.get()Ljava/lang/Object;", "java/lang/ref/SoftReference.get()Ljava/lang/Object;"
    })
    @Alias("java/lang/ref/Reference.referent:Ljava/lang/Object;")
    static native Object referent(Object self);

    @Replaces("java/lang/ref/Reference.refersTo(Ljava/lang/Object;)Z")
    static boolean refersTo(Object self, Object object) {
        return referent(self) == object;
    }

    @Replaces("java/lang/ref/Reference.clear()V")
    static void clear(Object self) {
        setReferent(self, null);
    }

    @Alias("java/lang/ref/Reference.referent:Ljava/lang/Object;")
    private static native void setReferent(Object self, Object object);
}
