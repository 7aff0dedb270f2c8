package dev.sassafras.examples.llama;

/** A model's folder is damaged, or holds something that this example cannot run. */
public final class BadModelException extends RuntimeException {
    private static final long serialVersionUID = 1;

    BadModelException(String message) {
        super(message);
    }
}
