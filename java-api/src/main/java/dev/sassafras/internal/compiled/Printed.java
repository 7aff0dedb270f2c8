package dev.sassafras.internal.compiled;

import dev.sassafras.internal.commit.Arrivals;
import dev.sassafras.internal.commit.Outcome;
import dev.sassafras.internal.commit.Survivors;
import dev.sassafras.internal.jni.Abi;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** Prints what a launch printed, in the order of its indices, so that no line holds the text of two threads. */
final class Printed {
    private static final int UNITS_IN_WORD = Long.SIZE / Character.SIZE;

    private final List<long[]> texts = new ArrayList<>();

    /** After a failure, the indices above the failed one are left out: a loop would not have reached them. */
    Printed(Outcome outcome, Arrivals arrivals) {
        long address = outcome.getLong(Abi.LAUNCH_PRINTED);
        if (address == 0) {
            return;
        }
        boolean failed = outcome.getInt(Abi.LAUNCH_FAILURE_KIND) != 0;
        long lastIndex = failed ? outcome.getInt(Abi.LAUNCH_FAILURE_INDEX) : Long.MAX_VALUE;
        while (address != 0) {
            long[] text = (long[]) arrivals.complete(address);
            if (text[Abi.PRINT_INDEX] <= lastIndex) {
                texts.add(text);
            }
            address = text[Abi.PRINT_PREVIOUS];
        }
        Collections.reverse(texts);
        texts.sort(Comparator.comparingLong(text -> text[Abi.PRINT_INDEX]));
    }

    void deliver() {
        if (!texts.isEmpty()) {
            print(1, System.out);
            print(2, System.err);
        }
    }

    /** The texts are linked by numbers, which the collector would not follow. */
    static void findRoots(Outcome outcome, Survivors survivors) {
        long address = outcome.getLong(Abi.LAUNCH_PRINTED);
        for (; address != 0; address = survivors.wordAt(address + Abi.ARRAY_DATA + Abi.PRINT_PREVIOUS * Long.BYTES)) {
            survivors.add(address);
        }
    }

    /** Each line takes one call, so that the host's threads cannot print into it either. */
    private void print(int streamNumber, PrintStream stream) {
        StringBuilder line = new StringBuilder();
        for (long[] text : texts) {
            for (int k = 0; text[Abi.PRINT_STREAM] == streamNumber && k < text[Abi.PRINT_LENGTH]; k++) {
                char unit = (char) (text[Abi.PRINT_TEXT + k / UNITS_IN_WORD] >>> k % UNITS_IN_WORD * Character.SIZE);
                line.append(unit);
                if (unit == '\n') {
                    stream.print(line);
                    line.setLength(0);
                }
            }
        }
        stream.print(line);
        stream.flush();
    }
}
