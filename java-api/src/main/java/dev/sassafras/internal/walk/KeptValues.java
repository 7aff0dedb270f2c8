package dev.sassafras.internal.walk;

import dev.sassafras.internal.jni.Parameter;
import dev.sassafras.internal.resident.KeptObject;

/** Reads kept objects as the device has them. */
public interface KeptValues {
    /** Works out the rest of a parameter whose way has led to a kept object before its field at {@code firstStep}. */
    long evaluate(Parameter parameter, int firstStep, KeptObject start);
}
