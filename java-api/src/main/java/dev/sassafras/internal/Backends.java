package dev.sassafras.internal;

import dev.sassafras.Device;
import dev.sassafras.DeviceException;
import dev.sassafras.internal.jvm.JvmBackend;
import java.util.List;

/** Finds devices by name. */
public final class Backends {
    private Backends() {}

    public static Backend openDefault() {
        return open(System.getProperty("sassafras.device", "jvm"));
    }

    public static Backend open(String name) {
        if (name.equals("jvm")) {
            return new JvmBackend();
        }
        throw new DeviceException("There is no device named \"" + name + "\"");
    }

    public static List<Device.Info> list() {
        return List.of(JvmBackend.describe());
    }
}
