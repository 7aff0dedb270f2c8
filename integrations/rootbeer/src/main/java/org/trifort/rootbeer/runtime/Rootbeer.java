package org.trifort.rootbeer.runtime;

import dev.sassafras.Device;
import dev.sassafras.DeviceException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds devices, and runs lists of kernels on the first. */
public class Rootbeer {
    private static final int BLOCK_SIZE = 256;
    /** By the value of {@code sassafras.device}. Nothing in this interface closes a device, so all share them. */
    private static final Map<String, List<GpuDevice>> DEVICES = new HashMap<>();

    public Rootbeer() {}

    /** {@return the device that {@code Device.open()} chooses, and all other cards if that is {@code gpu}} */
    public List<GpuDevice> getDevices() {
        synchronized (DEVICES) {
            return new ArrayList<>(
                    DEVICES.computeIfAbsent(System.getProperty("sassafras.device"), choice -> openDevices()));
        }
    }

    public Context createDefaultContext() {
        return getDevices().get(0).createContext();
    }

    /** {@return a thread for each item, in blocks of 256} */
    public ThreadConfig getThreadConfig(List<Kernel> items, GpuDevice device) {
        return configFor(items);
    }

    /** Each thread runs the item of its id, as {@link Context#run(List)} says. */
    public void run(List<Kernel> items) {
        run(items, configFor(items));
    }

    /** From Rootbeer 1.1. */
    public void run(List<Kernel> items, Context context) {
        run(items, configFor(items), context);
    }

    /** From Rootbeer 1.1. */
    public void run(List<Kernel> items, ThreadConfig config) {
        run(items, config, createDefaultContext());
    }

    /** From Rootbeer 1.1. */
    public void run(List<Kernel> items, ThreadConfig config, Context context) {
        context.run(items, config);
    }

    /** From Rootbeer 1.1. */
    public void run(Kernel template, ThreadConfig config) {
        run(template, config, createDefaultContext());
    }

    /** From Rootbeer 1.1. */
    public void run(Kernel template, ThreadConfig config, Context context) {
        context.run(template, config);
    }

    static ThreadConfig configFor(List<Kernel> items) {
        return new ThreadConfig(BLOCK_SIZE, -Math.floorDiv(-items.size(), BLOCK_SIZE), items.size());
    }

    private static List<GpuDevice> openDevices() {
        try {
            Device chosen = Device.open();
            if (!chosen.name().equals("gpu")) {
                return List.of(new GpuDevice(chosen));
            }
            return Device.list().stream()
                    .map(Device.Info::name)
                    .filter(name -> name.startsWith("gpu:"))
                    .map(name -> new GpuDevice(name.equals("gpu:0") ? chosen : Device.open(name)))
                    .toList();
        } catch (DeviceException e) {
            throw new CudaErrorException(e);
        }
    }
}
