package dev.sassafras.device;

import dev.sassafras.device.jdk.Messages;

/** Makes the exceptions of failed checks, where a handler can catch them. The messages are HotSpot's. */
@Unchecked
@NeverInline
final class Faults {
    private Faults() {}

    static Throwable nullPointer() {
        return new NullPointerException();
    }

    static Throwable outOfBounds(int index, int length) {
        return new ArrayIndexOutOfBoundsException(
                Messages.fill("Index # out of bounds for length #", index, length, 0));
    }

    static Throwable divisionByZero() {
        return new ArithmeticException("/ by zero");
    }

    static Throwable negativeSize(int size) {
        return new NegativeArraySizeException(Messages.fill("#", size, 0, 0));
    }

    static Throwable badCast() {
        return new ClassCastException();
    }

    static Throwable badStore() {
        return new ArrayStoreException();
    }

    static Throwable stackOverflow() {
        return new StackOverflowError();
    }
}
