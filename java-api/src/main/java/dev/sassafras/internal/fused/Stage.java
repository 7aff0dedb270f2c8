package dev.sassafras.internal.fused;

/** One step of a pipeline that needs no other element. Stages in a row run in one kernel. */
public interface Stage {
    /** Null for the first. */
    Stage upstream();

    /** Takes an element, and returns the next stage's. A number is in the cursor instead, which also notes a drop. */
    Object step(Object element, Cursor at);

    /** Takes the cursor's element through all stages up to this one. */
    default Object pull(Cursor at) {
        Object element = upstream().pull(at);
        return at.isPresent ? step(element, at) : null;
    }

    interface First extends Stage {
        @Override
        default Stage upstream() {
            return null;
        }

        @Override
        default Object pull(Cursor at) {
            return step(null, at);
        }
    }

    /** A stage that may drop an element, and changes none. */
    interface Filtering extends Stage {}

    /** One that neither drops nor changes any. */
    interface Watching extends Stage {}
}
