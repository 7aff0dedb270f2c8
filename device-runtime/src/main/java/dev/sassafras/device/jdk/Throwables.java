package dev.sassafras.device.jdk;

import dev.sassafras.device.Alias;
import dev.sassafras.device.Raw;
import dev.sassafras.device.Replaces;
import dev.sassafras.device.Unchecked;
import dev.sassafras.internal.jni.Abi;

/** Stack traces: an exception keeps three numbers, from which the host works out its frames. */
@Unchecked
final class Throwables {
    private Throwables() {}

    @Replaces({
        "java/lang/Throwable.fillInStackTrace()Ljava/lang/Throwable;",
        "java/lang/NullPointerException.fillInStackTrace()Ljava/lang/Throwable;"
    })
    static Throwable fillInStackTrace(Throwable self) {
        // The host's own exceptions, which all have a hash, keep the trace that their JVM gave them.
        if (Raw.loadInt(self, Abi.HEADER_HASH) == 0) {
            int variant = Raw.constantInt(Raw.launchBlock(), Abi.LAUNCH_VARIANT);
            setBacktrace(self, new long[] {variant, Raw.site(), Raw.path()});
        }
        return self;
    }

    @Replaces("java/lang/NullPointerException.getMessage()Ljava/lang/String;")
    static String plainMessage(Throwable self) {
        return detailMessage(self);
    }

    @Alias("java/lang/Throwable.backtrace:Ljava/lang/Object;")
    private static native void setBacktrace(Throwable self, Object backtrace);

    @Alias("java/lang/Throwable.detailMessage:Ljava/lang/String;")
    private static native String detailMessage(Throwable self);
}
