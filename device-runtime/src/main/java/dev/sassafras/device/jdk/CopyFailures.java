package dev.sassafras.device.jdk;

import static dev.sassafras.internal.jni.CopyMessages.ELEMENT;
import static dev.sassafras.internal.jni.CopyMessages.LAST_SOURCE_INDEX;
import static dev.sassafras.internal.jni.CopyMessages.LAST_TARGET_INDEX;
import static dev.sassafras.internal.jni.CopyMessages.LENGTH;
import static dev.sassafras.internal.jni.CopyMessages.OBJECT_ARRAY;
import static dev.sassafras.internal.jni.CopyMessages.OBJECT_ARRAY_LETTERS;
import static dev.sassafras.internal.jni.CopyMessages.SOURCE_INDEX;
import static dev.sassafras.internal.jni.CopyMessages.SOURCE_TYPE;
import static dev.sassafras.internal.jni.CopyMessages.TARGET_INDEX;
import static dev.sassafras.internal.jni.CopyMessages.TARGET_TYPE;
import static dev.sassafras.internal.jni.CopyMessages.TEMPLATES;
import static dev.sassafras.internal.jni.CopyMessages.TYPES;
import static dev.sassafras.internal.jni.CopyMessages.TYPE_BITS;

import dev.sassafras.device.NeverInline;
import dev.sassafras.device.Raw;
import dev.sassafras.device.Types;
import dev.sassafras.device.Unchecked;
import dev.sassafras.internal.jni.Abi;

/**
 * The exceptions of {@code System.arraycopy}. Most kernels that use the JDK hold this code and never run it. So only
 * those that might catch one make its message, and they have types' names from the type table and not from {@code Class}
 * objects, which every launch would have to send. The compiler takes all of this class as cold, and unrolls nothing.
 */
@Unchecked
final class CopyFailures {
    private CopyFailures() {}

    @NeverInline
    static Error outOfBounds(int type, int from, int sourceLength, int to, int targetLength, int count) {
        boolean isSource = from < 0 || (to | count) >= 0 && count > sourceLength - from;
        int index = isSource ? from : to;
        int template = index < 0
                ? (isSource ? SOURCE_INDEX : TARGET_INDEX)
                : count < 0 ? LENGTH : isSource ? LAST_SOURCE_INDEX : LAST_TARGET_INDEX;
        int number = index < 0 ? -index : count < 0 ? -count : index + count;
        throw fail(template, type, type, number, isSource ? sourceLength : targetLength);
    }

    @NeverInline
    static Error mismatch(Object source, Object target) {
        if (source == null || target == null) {
            throw new NullPointerException();
        }
        int template = !Types.isArray(source) ? SOURCE_TYPE : !Types.isArray(target) ? TARGET_TYPE : TYPES;
        int first = source instanceof Object[] ? OBJECT_ARRAY : Raw.typeId(source);
        int second = target instanceof Object[] ? OBJECT_ARRAY : Raw.typeId(target);
        throw fail(template, template == TARGET_TYPE ? second : first, second, 0, 0);
    }

    @NeverInline
    static Error badElement(int sourceType, int targetType) {
        throw fail(Types.isAssignable(targetType, sourceType) ? ELEMENT : TYPES, sourceType, targetType, 0, 0);
    }

    @NeverInline
    private static Error fail(int template, int type, int nextType, int number, int nextNumber) {
        reportUnlessCaught(
                ((long) template << TYPE_BITS | nextType) << TYPE_BITS | type,
                (long) nextNumber << Integer.SIZE | Integer.toUnsignedLong(number));
        int measure = write(null, 0, template, type, nextType, number, nextNumber);
        int coder = measure & 1;
        byte[] text = new byte[measure >> 1 << coder];
        write(text, coder, template, type, nextType, number, nextNumber);
        String message = Messages.newString(text, (byte) coder);
        throw template <= LENGTH ? new ArrayIndexOutOfBoundsException(message) : new ArrayStoreException(message);
    }

    /** Where no handler could catch the exception, the compiler puts a report to the host in the place of this call. */
    private static void reportUnlessCaught(long a, long b) {}

    /** Returns twice the length, and a string's coder: 1 if a letter needs two bytes. With no text, it only measures. */
    @NeverInline
    private static int write(byte[] text, int coder, int template, int type, int nextType, int number, int nextNumber) {
        byte[] letters = Messages.bytesOf(TEMPLATES);
        int k = 0;
        for (int bars = 0; bars < template; k++) {
            bars += letters[k] == '|' ? 1 : 0;
        }
        int length = 0;
        for (int mark; (mark = letters[k]) != '|'; k++) {
            long name = mark == '$' && type != OBJECT_ARRAY ? nameOf(type) : 0;
            long digits = Integer.toUnsignedLong(number);
            long power = 1;
            int count = mark != '$' ? 1 : name == 0 ? OBJECT_ARRAY_LETTERS : Raw.constantInt(name, 0);
            for (; mark == '#' && power * 10 <= digits; count++) {
                power *= 10;
            }
            for (int j = 0; j < count; j++, length++) {
                int letter = mark;
                if (name != 0) {
                    letter = (char) (Raw.constantInt(name + Integer.BYTES * (1L + (j >> 1)), 0) >> (j << 4));
                } else if (mark == '$') {
                    letter = letters[j];
                } else if (mark == '#') {
                    for (letter = '0'; digits >= power; digits -= power) {
                        letter++;
                    }
                    digits *= 10;
                }
                coder |= letter > 0xFF ? 1 : 0;
                if (text != null) {
                    text[(length << coder) + coder] = (byte) (letter >> Byte.SIZE);
                    text[length << coder] = (byte) letter;
                }
            }
            type = mark == '$' ? nextType : type;
            number = mark == '#' ? nextNumber : number;
        }
        return length << 1 | coder;
    }

    /** The address of what follows a type's supertypes. An empty row leads to row 0, and so to an empty name. */
    private static long nameOf(int type) {
        long next = Types.row(0) + Raw.constantInt(Types.row(type), Abi.ROW_SUPERTYPES);
        while (Raw.constantInt(next, 0) != 0) {
            next += Integer.BYTES;
        }
        return next + Integer.BYTES;
    }
}
