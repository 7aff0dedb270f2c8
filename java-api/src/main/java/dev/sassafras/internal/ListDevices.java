package dev.sassafras.internal;

import dev.sassafras.Device;

/** Prints the devices, one a line, for {@code sassafras devices}. */
public final class ListDevices {
    private ListDevices() {}

    public static void main(String[] arguments) {
        for (Device.Info device : Device.list()) {
            System.out.printf("%-6s %s%n", device.name(), device.description());
        }
    }
}
