package org.trifort.rootbeer.runtime;

/** A wish for how a card divides its fast memory. It has no effect: the driver divides it by what a kernel needs. */
public enum CacheConfig {
    PREFER_NONE,
    PREFER_SHARED,
    PREFER_L1,
    PREFER_EQUAL
}
