package dev.sassafras.device.jdk;

import dev.sassafras.device.NeverInline;
import dev.sassafras.device.Raw;
import dev.sassafras.device.Refuses;
import dev.sassafras.device.Replaces;
import dev.sassafras.device.ThreadState;
import dev.sassafras.internal.jni.Abi;
import java.io.PrintStream;
import java.util.Locale;

/** {@code System.out} and {@code System.err}: each text joins a list, which the host prints when the launch ends. */
final class Printing {
    private static final int UNITS_IN_WORD = Long.SIZE / Character.SIZE;
    /** Causes may form a cycle. */
    private static final int MAX_CAUSES = 32;

    private Printing() {}

    @NeverInline
    @Replaces("java/io/PrintStream.print(Ljava/lang/String;)V")
    static void print(PrintStream self, String printed) {
        if (self != System.out && self != System.err) {
            otherStream();
        }
        String text = printed == null ? "null" : printed;
        long[] record = new long[Abi.PRINT_TEXT + text.length() / UNITS_IN_WORD + 1];
        record[Abi.PRINT_INDEX] = ThreadState.index();
        record[Abi.PRINT_STREAM] = self == System.out ? 1 : 2;
        record[Abi.PRINT_LENGTH] = text.length();
        for (int k = 0; k < text.length(); k++) {
            record[Abi.PRINT_TEXT + k / UNITS_IN_WORD] |= (long) text.charAt(k) << k % UNITS_IN_WORD * Character.SIZE;
        }
        // Only its address goes on the list, so this is what keeps it from being collected.
        Raw.handOver(Raw.launchBlock(), Abi.LAUNCH_PRINTING, record);
        record[Abi.PRINT_PREVIOUS] = Raw.getAndSet(Raw.launchBlock(), Abi.LAUNCH_PRINTED, Raw.addressOf(record));
    }

    @Replaces("java/io/PrintStream.println()V")
    static void println(PrintStream self) {
        print(self, System.lineSeparator());
    }

    @Replaces("java/io/PrintStream.println(Ljava/lang/String;)V")
    static void println(PrintStream self, String text) {
        print(self, text);
        println(self);
    }

    @Replaces("java/io/PrintStream.print(Z)V")
    static void print(PrintStream self, boolean value) {
        print(self, String.valueOf(value));
    }

    @Replaces("java/io/PrintStream.println(Z)V")
    static void println(PrintStream self, boolean value) {
        println(self, String.valueOf(value));
    }

    @Replaces("java/io/PrintStream.print(C)V")
    static void print(PrintStream self, char value) {
        print(self, String.valueOf(value));
    }

    @Replaces("java/io/PrintStream.println(C)V")
    static void println(PrintStream self, char value) {
        println(self, String.valueOf(value));
    }

    @Replaces("java/io/PrintStream.print(I)V")
    static void print(PrintStream self, int value) {
        print(self, String.valueOf(value));
    }

    @Replaces("java/io/PrintStream.println(I)V")
    static void println(PrintStream self, int value) {
        println(self, String.valueOf(value));
    }

    @Replaces("java/io/PrintStream.print(J)V")
    static void print(PrintStream self, long value) {
        print(self, String.valueOf(value));
    }

    @Replaces("java/io/PrintStream.println(J)V")
    static void println(PrintStream self, long value) {
        println(self, String.valueOf(value));
    }

    @Replaces("java/io/PrintStream.print(F)V")
    static void print(PrintStream self, float value) {
        print(self, String.valueOf(value));
    }

    @Replaces("java/io/PrintStream.println(F)V")
    static void println(PrintStream self, float value) {
        println(self, String.valueOf(value));
    }

    @Replaces("java/io/PrintStream.print(D)V")
    static void print(PrintStream self, double value) {
        print(self, String.valueOf(value));
    }

    @Replaces("java/io/PrintStream.println(D)V")
    static void println(PrintStream self, double value) {
        println(self, String.valueOf(value));
    }

    @Replaces("java/io/PrintStream.print([C)V")
    static void print(PrintStream self, char[] value) {
        print(self, String.valueOf(value));
    }

    @Replaces("java/io/PrintStream.println([C)V")
    static void println(PrintStream self, char[] value) {
        println(self, String.valueOf(value));
    }

    @Replaces("java/io/PrintStream.print(Ljava/lang/Object;)V")
    static void print(PrintStream self, Object value) {
        print(self, String.valueOf(value));
    }

    @Replaces("java/io/PrintStream.println(Ljava/lang/Object;)V")
    static void println(PrintStream self, Object value) {
        println(self, String.valueOf(value));
    }

    @Replaces({
        "java/io/PrintStream.printf(Ljava/lang/String;[Ljava/lang/Object;)Ljava/io/PrintStream;",
        "java/io/PrintStream.format(Ljava/lang/String;[Ljava/lang/Object;)Ljava/io/PrintStream;"
    })
    static PrintStream printf(PrintStream self, String format, Object[] arguments) {
        return printf(self, Locale.getDefault(Locale.Category.FORMAT), format, arguments);
    }

    @Replaces({
        "java/io/PrintStream.printf(Ljava/util/Locale;Ljava/lang/String;[Ljava/lang/Object;)Ljava/io/PrintStream;",
        "java/io/PrintStream.format(Ljava/util/Locale;Ljava/lang/String;[Ljava/lang/Object;)Ljava/io/PrintStream;"
    })
    static PrintStream printf(PrintStream self, Locale locale, String format, Object[] arguments) {
        print(self, String.format(locale, format, arguments));
        return self;
    }

    /** Only the host can work out the frames, so a line says that they are missing. */
    @Replaces("java/lang/Throwable.printStackTrace()V")
    static void printStackTrace(Throwable self) {
        Throwable link = self;
        for (int depth = 0; link != null && depth < MAX_CAUSES; depth++, link = link.getCause()) {
            print(System.err, depth == 0 ? "" : "Caused by: ");
            println(System.err, link.toString());
            println(System.err, "\t(no frames are printed in a kernel)");
        }
    }

    /** The host flushes when it has printed. */
    @Replaces("java/io/PrintStream.flush()V")
    static void flush(PrintStream self) {
        print(self, "");
    }

    @Refuses(
            what = "printing to a stream other than System.out and System.err",
            help = "return the text from the kernel, and write it on the host")
    private static native void otherStream();
}
