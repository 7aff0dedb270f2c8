package com.acme.shapes;

import dev.sassafras.Device;
import java.util.List;

public final class Squares {
    public static List<Square> upTo(Device device, int count) {
        return device.map(count, i -> new Square(i + 1));
    }

    /** The JDK's code for this hash differs from release to release. */
    public static void main(String[] arguments) {
        String[] names = {"a", "b"};
        try (Device device = Device.open()) {
            System.out.println(device.map(names.length, i -> names[i].hashCode()));
        }
    }
}
