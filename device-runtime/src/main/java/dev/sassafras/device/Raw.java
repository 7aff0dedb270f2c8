package dev.sassafras.device;

/**
 * Single instructions, which the compiler knows by name. An access is to global memory, at an object or an address
 * plus an offset in bytes. Atomic ones order nothing else: that takes a {@link #fence}.
 */
public final class Raw {
    private Raw() {}

    public static native boolean isGpu();

    public static native long launchBlock();

    public static native long stackPointer();

    /** Ends the thread. */
    public static native void exit();

    public static native void fence();

    public static native void pause();

    /** A hint that the global memory at this address will soon be read. */
    static native void prefetch(long address);

    /** On the processor it only pauses. */
    static native void sleep(int nanos);

    public static native long nanoTime();

    @Replaces("dev/sassafras/spi/Primitives.cycles()J")
    static native long cycles();

    /** The check of an array access. The length is not negative. */
    static native void checkIndex(int index, int length);

    public static native int lane();

    public static native int activeLanes();

    public static native int shuffle(int lanes, int value, int sourceLane);

    /** With all 32 lanes at this very call: gives the value to the lane whose number differs by these bits, and gets its. */
    static native Object trade(Object value, int distance);

    public static native int matchLanes(int lanes, int value);

    /** Waits until these lanes have come to such a call or have ended, and orders their accesses. */
    static native void meetLanes(int lanes);

    /** Whether any of the lanes that happen to be here together says true. */
    public static native boolean anyLane(boolean vote);

    /** On a GPU, a constant that is chosen when the code is loaded. */
    public static native boolean isLoadedToCollect();

    /** This and the next are for the thread's stack. */
    public static native long loadLocal(long address, long offset);

    public static native void storeLocal(long address, long offset, long value);

    @Replaces("dev/sassafras/Gpu.threadIdxX()I")
    static native int threadIdxX();

    @Replaces("dev/sassafras/Gpu.threadIdxY()I")
    static native int threadIdxY();

    @Replaces("dev/sassafras/Gpu.threadIdxZ()I")
    static native int threadIdxZ();

    @Replaces("dev/sassafras/Gpu.blockIdxX()I")
    static native int blockIdxX();

    @Replaces("dev/sassafras/Gpu.blockIdxY()I")
    static native int blockIdxY();

    @Replaces("dev/sassafras/Gpu.blockIdxZ()I")
    static native int blockIdxZ();

    @Replaces("dev/sassafras/Gpu.blockDimX()I")
    static native int blockDimX();

    @Replaces("dev/sassafras/Gpu.blockDimY()I")
    static native int blockDimY();

    @Replaces("dev/sassafras/Gpu.blockDimZ()I")
    static native int blockDimZ();

    @Replaces("dev/sassafras/Gpu.gridDimX()I")
    static native int gridDimX();

    @Replaces("dev/sassafras/Gpu.gridDimY()I")
    static native int gridDimY();

    @Replaces("dev/sassafras/Gpu.gridDimZ()I")
    static native int gridDimZ();

    /** A constant: the kernel's {@code BLOCK_} features, or 0 outside {@code launch}. */
    static native int blockFeatures();

    /** A constant: how many instructions the kernel reaches outside this runtime. */
    static native int programSize();

    static native void barrier();

    /** A barrier that tells whether any thread said true. */
    static native boolean barrierOr(boolean vote);

    static native int ballot(boolean vote);

    /** A fence among the threads of the block. */
    static native void blockFence();

    /** As {@link #pause}, where nothing will change until the word at the address has another value. */
    static native void awaitChange(long address, int value);

    /** What lies at an offset in the block's shared memory. The flow analysis cannot follow it. */
    static native Object sharedObject(int offset);

    static native int loadSharedRelaxed(long offset);

    static native void storeShared(long offset, long value);

    static native void storeSharedRelaxed(long offset, int value);

    static native int getAndAddShared(long offset, int value);

    static native int getAndSetShared(long offset, int value);

    /** With {@link #path}, where in the program this call is. */
    public static native int site();

    public static native long path();

    /** This and the following are the launch's arguments, by their roles. */
    public static native Object kernel();

    public static native Object jobs();

    public static native Object items();

    public static native Object results();

    public static native Object values();

    public static native Object combiner();

    public static native Object factory();

    public static native Object queue();

    static native Object count();

    /** Stores a reference outside any object. To the flow analysis, all such places are one. */
    public static native void handOver(long address, long offset, Object value);

    /** Loads what {@link #handOver} has stored. */
    public static native Object loadHandedOver(long address, long offset);

    public static native long loadLong(long address, long offset);

    /** A constant, so the code for other releases is left out. */
    public static native int jdkRelease();

    static native float approximateSin(float x);

    static native float approximateCos(float x);

    static native float approximateExp2(float x);

    static native float approximateLog2(float x);

    /** With {@link #mulAddHigh}, the unsigned {@code x * y + a + b}. */
    public static native long mulAddLow(long x, long y, long a, long b);

    public static native long mulAddHigh(long x, long y, long a, long b);

    /** This and the next two check nothing, and order other accesses as their names say. */
    public static native Object loadAcquire(Object[] array, int index);

    public static native void storeRelease(Object[] array, int index, Object value);

    public static native Object compareAndExchangeVolatile(Object[] array, int index, Object expected, Object value);

    public static native long addressOf(Object object);

    /** Only for the allocator: the flow analysis cannot follow it. */
    public static native Object objectAt(long address);

    public static native int typeId(Object object);

    public static native int typeRowBytes();

    /** Where a class lies in {@link #classTable}. */
    public static native int classIndex(int typeId);

    public static native Class<?>[] classTable();

    public static native Object copyInstance(Object original);

    public static native Object[] newReferenceArray(int typeId, int length);

    /** For what the host wrote and no thread writes. */
    public static native int constantInt(long address, long offset);

    public static native long constantLong(long address, long offset);

    /** This and the following are for a view's memory, at any offset from its first byte. */
    public static native byte loadViewByte(Object memory, long offset);

    public static native short loadViewShort(Object memory, long offset);

    public static native int loadViewInt(Object memory, long offset);

    public static native long loadViewLong(Object memory, long offset);

    public static native void storeView(Object memory, long offset, byte value);

    public static native void storeView(Object memory, long offset, short value);

    public static native void storeView(Object memory, long offset, int value);

    public static native void storeView(Object memory, long offset, long value);

    public static native char loadChar(Object object, long offset);

    public static native int loadInt(long address, long offset);

    public static native int loadInt(Object object, long offset);

    public static native long loadLong(Object object, long offset);

    public static native int loadIntRelaxed(long address, long offset);

    public static native int loadIntRelaxed(Object object, long offset);

    static native int loadIntAcquire(Object object, long offset);

    static native void storeIntRelease(Object object, long offset, int value);

    public static native long loadLongRelaxed(long address, long offset);

    /** This and the next are for the host's memory, which its threads use meanwhile. */
    static native int loadFromHost(long address, long offset);

    static native void storeForHost(long address, long offset, int value);

    public static native void store(Object object, long offset, char value);

    public static native void store(Object object, long offset, int value);

    public static native void store(Object object, long offset, long value);

    static native void store(long address, long offset, byte value);

    public static native void store(long address, long offset, int value);

    public static native void store(long address, long offset, long value);

    public static native void storeRelaxed(long address, long offset, int value);

    public static native void storeRelaxed(long address, long offset, long value);

    public static native void storeRelaxed(Object object, long offset, int value);

    public static native long getAndAdd(long address, long offset, long value);

    static native int getAndAddInt(long address, long offset, int value);

    /** This and the next order other accesses as a volatile field does. */
    static native long getAndAddVolatile(long address, long offset, long value);

    static native int getAndAddIntVolatile(long address, long offset, int value);

    static native int getAndAdd(Object object, long offset, int value);

    public static native long getAndSet(long address, long offset, long value);

    public static native long getAndMax(long address, long offset, long value);

    public static native int getAndOr(long address, long offset, int value);

    public static native int getAndUnsignedMin(long address, long offset, int value);

    public static native int compareAndExchange(long address, long offset, int expected, int value);

    static native long compareAndExchange(long address, long offset, long expected, long value);

    public static native int compareAndExchange(Object object, long offset, int expected, int value);
}
