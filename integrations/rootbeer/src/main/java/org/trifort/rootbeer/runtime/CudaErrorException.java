package org.trifort.rootbeer.runtime;

/** A device could not be opened, or could not carry out a run. A kernel's own exception is never wrapped in this. */
public class CudaErrorException extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private static final int CUDA_ERROR_UNKNOWN = 999;

    public CudaErrorException(String message) {
        super(message);
    }

    CudaErrorException(RuntimeException cause) {
        super(cause.getMessage(), cause);
    }

    /** {@return the driver's number for an error of no particular kind} The message has the cause. */
    public int getError() {
        return CUDA_ERROR_UNKNOWN;
    }
}
