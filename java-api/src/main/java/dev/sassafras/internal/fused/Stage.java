package dev.sassafras.internal.fused;

/** One step of a pipeline that needs no other element. Stages in a row run in one kernel. */
public interface Stage {
    /** Returns the element at the cursor if that is an object. A number, or a dropped element, is noted in the cursor. */
    Object pull(Cursor at);

    /** A stage that may drop an element, and changes none. */
    interface Filtering extends Stage {}

    /** One that neither drops nor changes any. */
    interface Watching extends Stage {}
}
