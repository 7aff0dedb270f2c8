package dev.sassafras;

/**
 * A device could not be opened, or could not carry out a launch. An exception that a kernel throws is never wrapped in
 * this one.
 */
public class DeviceException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Makes an exception with no cause. */
    public DeviceException(String message) {
        super(message);
    }

    /** Makes an exception with a cause. */
    public DeviceException(String message, Throwable cause) {
        super(message, cause);
    }
}
