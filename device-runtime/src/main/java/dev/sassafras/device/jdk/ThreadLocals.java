package dev.sassafras.device.jdk;

import dev.sassafras.device.Alias;
import dev.sassafras.device.BySpecification;
import dev.sassafras.device.Raw;
import dev.sassafras.device.Refuses;
import dev.sassafras.device.Replaces;
import dev.sassafras.device.ThreadState;
import dev.sassafras.device.Unchecked;
import dev.sassafras.internal.jni.Abi;

/**
 * Each index is a new thread, with a list of entries of its own. The collector sees no thread variable, so the list and
 * the array that leads to it are handed over, which keeps them for as long as the index runs.
 */
@Unchecked
@BySpecification
public final class ThreadLocals {
    private static final int KEY = 0;
    private static final int VALUE = 1;
    private static final int NEXT = 2;

    private ThreadLocals() {}

    @Replaces("java/lang/ThreadLocal.get()Ljava/lang/Object;")
    static Object get(Object self) {
        Object[] entry = find(self);
        if (entry != null) {
            return entry[VALUE];
        } else if (self instanceof InheritableThreadLocal) {
            inherited();
        }
        Object value = initialValue(self);
        set(self, value);
        return value;
    }

    @Replaces("java/lang/ThreadLocal.set(Ljava/lang/Object;)V")
    public static void set(Object self, Object value) {
        Object[] entry = find(self);
        if (entry == null) {
            entry = find(null);
        }
        if (entry == null) {
            entry = new Object[] {null, null, first()};
            Raw.handOver(ThreadState.localsHead(), Abi.ARRAY_DATA, entry);
        }
        entry[KEY] = self;
        entry[VALUE] = value;
    }

    @Replaces("java/lang/ThreadLocal.remove()V")
    static void remove(Object self) {
        Object[] entry = find(self);
        if (entry != null) {
            entry[KEY] = null;
            entry[VALUE] = null;
        }
    }

    /** Null if the index has set none. */
    public static Object peek(Object self) {
        Object[] entry = find(self);
        return entry == null ? null : entry[VALUE];
    }

    private static Object[] find(Object key) {
        Object[] entry = first();
        while (entry != null && entry[KEY] != key) {
            entry = (Object[]) entry[NEXT];
        }
        return entry;
    }

    private static Object[] first() {
        if (ThreadState.localsOwner() != ThreadState.index() + 1) {
            long[] words = new long[2];
            ThreadState.localsOwner(ThreadState.index() + 1);
            ThreadState.localsHead(Raw.addressOf(words));
            Raw.handOver(ThreadState.localsHead(), Abi.ARRAY_DATA + Long.BYTES, words);
            // The flow analysis knows only of what is handed over, and not of the zero that is there.
            Raw.handOver(ThreadState.localsHead(), Abi.ARRAY_DATA, null);
        }
        return (Object[]) Raw.loadHandedOver(ThreadState.localsHead(), Abi.ARRAY_DATA);
    }

    @Alias("java/lang/ThreadLocal.initialValue()Ljava/lang/Object;")
    private static native Object initialValue(Object self);

    @Refuses(what = "inheriting the value of an InheritableThreadLocal", help = "read it on the host, and capture that")
    private static native void inherited();
}
