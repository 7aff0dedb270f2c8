package dev.sassafras.internal.device;

import dev.sassafras.Device;
import dev.sassafras.DeviceException;
import java.util.List;

/** Prints the devices, one a line, and why any kind cannot be opened. It serves {@code sassafras devices}. */
public final class ListDevices {
    private ListDevices() {}

    public static void main(String[] arguments) {
        List<Device.Info> devices = Device.list();
        for (Device.Info device : devices) {
            System.out.printf("%-6s %s%n", device.name(), device.description());
        }
        for (String name : List.of("gpu", "cpu")) {
            try {
                Device.open(name).close();
            } catch (DeviceException e) {
                System.err.println(e.getMessage());
            }
        }
    }
}
