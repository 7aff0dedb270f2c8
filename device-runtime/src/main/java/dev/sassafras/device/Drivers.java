package dev.sassafras.device;

import dev.sassafras.IndexFunction;
import dev.sassafras.IndexKernel;
import dev.sassafras.ItemFunction;
import dev.sassafras.ItemKernel;
import dev.sassafras.Kernel;
import dev.sassafras.PointKernel;

/** What one index of each kind of launch does. The compiler makes one of these the kernel's body. */
@Unchecked
@SuppressWarnings("unchecked")
final class Drivers {
    private Drivers() {}

    static void forEachIndex(int x, int y, int width, int height) {
        ThreadState.index(x);
        ((IndexKernel) Raw.firstArgument()).run(x);
    }

    static void forEachPoint(int x, int y, int width, int height) {
        ThreadState.index(y * width + x);
        ((PointKernel) Raw.firstArgument()).run(x, y);
    }

    static void forEachItem(int x, int y, int width, int height) {
        ThreadState.index(x);
        ((ItemKernel<Object>) Raw.firstArgument()).run(((Object[]) Raw.secondArgument())[x]);
    }

    static void mapItems(int x, int y, int width, int height) {
        ThreadState.index(x);
        Object item = ((Object[]) Raw.secondArgument())[x];
        ((Object[]) Raw.thirdArgument())[x] = ((ItemFunction<Object, ?>) Raw.firstArgument()).apply(item);
    }

    static void mapRange(int x, int y, int width, int height) {
        ThreadState.index(x);
        ((Object[]) Raw.secondArgument())[x] = ((IndexFunction<?>) Raw.firstArgument()).apply(x);
    }

    static void run(int x, int y, int width, int height) {
        ThreadState.index(x);
        ((Kernel[]) Raw.firstArgument())[x].gpuMethod();
    }

    static void launch(int x, int y, int width, int height) {
        ThreadState.index(x);
        ((Kernel) Raw.firstArgument()).gpuMethod();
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
