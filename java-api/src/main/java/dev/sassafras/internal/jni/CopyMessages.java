package dev.sassafras.internal.jni;

/**
 * HotSpot's messages for {@code System.arraycopy}. The device runtime, which takes these constants when it is built,
 * fills them in where a handler may catch the exception, and the host elsewhere.
 */
public final class CopyMessages {
    /** In the place of a type id: any array of references, which some messages do not name. */
    public static final int OBJECT_ARRAY = 0;

    /** Texts from one bar to the next. A number without a sign replaces {@code #}, and a type's name {@code $}. */
    public static final String TEMPLATES = "object array"
            + "|arraycopy: source index -# out of bounds for $[#]"
            + "|arraycopy: destination index -# out of bounds for $[#]"
            + "|arraycopy: last source index # out of bounds for $[#]"
            + "|arraycopy: last destination index # out of bounds for $[#]"
            + "|arraycopy: length -# is negative"
            + "|arraycopy: source type $ is not an array"
            + "|arraycopy: destination type $ is not an array"
            + "|arraycopy: type mismatch: can not copy $[] into $[]"
            + "|arraycopy: element type mismatch: can not cast one of the elements of $[] to the type of the"
            + " destination array, $|";

    /** The length of the text before the first bar. */
    public static final int OBJECT_ARRAY_LETTERS = 12;

    public static final int SOURCE_INDEX = 1;
    public static final int TARGET_INDEX = 2;
    public static final int LAST_SOURCE_INDEX = 3;
    public static final int LAST_TARGET_INDEX = 4;
    /** This and those before are of an index out of bounds, and the rest of a bad store. */
    public static final int LENGTH = 5;

    public static final int SOURCE_TYPE = 6;
    public static final int TARGET_TYPE = 7;
    public static final int TYPES = 8;
    public static final int ELEMENT = 9;

    /** A failure's A holds the template and two type ids, each in so many bits, and its B two numbers. */
    public static final int TYPE_BITS = 28;

    private CopyMessages() {}
}
