package dev.sassafras.tests;

import dev.sassafras.Device;

/** Opens devices with the system properties for their heaps. */
public final class Heaps {
    public static final String STRESS_PROPERTY = "sassafras.heap.stress";

    private Heaps() {}

    public static Device capped(String name, Object size) {
        return open(name, "sassafras.heap.max", size.toString());
    }

    public static Device stressed(String name) {
        return open(name, STRESS_PROPERTY, "true");
    }

    private static synchronized Device open(String name, String property, String value) {
        String before = System.setProperty(property, value);
        try {
            return Device.open(name);
        } finally {
            if (before == null) {
                System.clearProperty(property);
            } else {
                System.setProperty(property, before);
            }
        }
    }
}
