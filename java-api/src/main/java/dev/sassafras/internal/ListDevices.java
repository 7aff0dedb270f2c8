package dev.sassafras.internal;

import dev.sassafras.Device;
import dev.sassafras.DeviceException;
import java.util.List;

/** Prints the devices, one a line, and why there is no GPU if there is none. It serves {@code sassafras devices}. */
public final class ListDevices {
    private ListDevices() {}

    public static void main(String[] arguments) {
        List<Device.Info> devices = Device.list();
        for (Device.Info device : devices) {
            System.out.printf("%-6s %s%n", device.name(), device.description());
        }
        if (!devices.get(0).name().startsWith("gpu")) {
            try {
                Device.open("gpu").close();
            } catch (DeviceException e) {
                System.err.println(e.getMessage());
            }
        }
    }
}
