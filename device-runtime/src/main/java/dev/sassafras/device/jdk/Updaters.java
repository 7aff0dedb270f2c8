package dev.sassafras.device.jdk;

/** What the compiler calls where it turns a field updater's method into an access of the field. */
final class Updaters {
    private Updaters() {}

    static void requireType(boolean isOfType) {
        if (!isOfType) {
            throw new ClassCastException();
        }
    }
}
