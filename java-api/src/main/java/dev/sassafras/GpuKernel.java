package dev.sassafras;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Options for the kernels that a class is or holds, or for the lambdas in a method. Kernels are found without it. */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target({ElementType.TYPE, ElementType.METHOD, ElementType.CONSTRUCTOR})
public @interface GpuKernel {
    /**
     * Lets the compiler fuse and approximate floating-point operations, so that results may differ from the JVM's.
     *
     * @return whether speed comes before exact results
     */
    boolean fastMath() default false;

    /**
     * Whether array indices are checked. Without the checks, an index out of range voids every promise.
     *
     * @return false to leave the checks out
     */
    boolean boundsChecks() default true;

    /**
     * Whether code that no device can run is an error, at build time or else at launch. Otherwise the JVM runs the
     * indices that come to it.
     *
     * @return true never to hand an index back
     */
    boolean strict() default false;

    /** Names classes whose objects arrive from the host, where the compiler cannot see that they do. */
    Class<?>[] types() default {};
}
