package dev.sassafras.device;

import dev.sassafras.IndexFunction;
import dev.sassafras.IndexKernel;
import dev.sassafras.ItemFunction;
import dev.sassafras.ItemKernel;
import dev.sassafras.Kernel;
import dev.sassafras.LongIndexKernel;
import dev.sassafras.PointKernel;

/** What one index of each kind of launch does. The compiler makes one of these the kernel's body. */
@Unchecked
@SuppressWarnings("unchecked")
final class Drivers {
    private Drivers() {}

    static void forEachIndex(int x, int y, int width, int height) {
        ThreadState.index(x);
        ((IndexKernel) Raw.kernel()).run(x);
    }

    static void forEachLongIndex(int x, int y, int width, int height) {
        ThreadState.index(x);
        for (long index = LongRange.first(x), end = LongRange.end(x); index < end; index++) {
            ((LongIndexKernel) Raw.kernel()).run(index);
        }
    }

    static void forEachPoint(int x, int y, int width, int height) {
        ThreadState.index(y * width + x);
        ((PointKernel) Raw.kernel()).run(x, y);
    }

    static void forEachItem(int x, int y, int width, int height) {
        ThreadState.index(x);
        ((ItemKernel<Object>) Raw.kernel()).run(((Object[]) Raw.items())[x]);
    }

    static void mapItems(int x, int y, int width, int height) {
        ThreadState.index(x);
        Object item = ((Object[]) Raw.items())[x];
        ((Object[]) Raw.results())[x] = ((ItemFunction<Object, ?>) Raw.kernel()).apply(item);
    }

    static void mapRange(int x, int y, int width, int height) {
        ThreadState.index(x);
        ((Object[]) Raw.results())[x] = ((IndexFunction<?>) Raw.kernel()).apply(x);
    }

    static void run(int x, int y, int width, int height) {
        ThreadState.index(x);
        ((Kernel[]) Raw.jobs())[x].gpuMethod();
    }

    static void launch(int x, int y, int width, int height) {
        ThreadState.index(x);
        ((Kernel) Raw.kernel()).gpuMethod();
        Blocks.leave();
    }

    @Replaces("dev/sassafras/Gpu.isOnDevice()Z")
    static boolean isOnDevice() {
        return true;
    }

    @Replaces("dev/sassafras/Gpu.threadId()I")
    static int threadId() {
        return (int) ThreadState.index();
    }
}
