package dev.sassafras.internal.device;

import dev.sassafras.Device;
import dev.sassafras.DeviceException;
import dev.sassafras.internal.backend.Backend;
import dev.sassafras.internal.compiled.CompiledBackend;
import dev.sassafras.internal.context.Provider;
import dev.sassafras.internal.group.DeviceGroup;
import dev.sassafras.internal.jni.DeviceInfo;
import dev.sassafras.internal.jni.NativeLibrary;
import dev.sassafras.internal.jvm.JvmBackend;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/** Finds devices by name. */
public final class Devices implements Provider<Device, Device.Info> {
    private static final AtomicBoolean WARNED = new AtomicBoolean();

    /** {@code Device} makes one by its name. */
    public Devices() {}

    @Override
    public Device openDefault() {
        for (String name : new String[] {System.getProperty("sassafras.device"), System.getenv("SASSAFRAS_DEVICE")}) {
            if (name != null && !name.isEmpty()) {
                return open(name);
            }
        }
        String reasons;
        try {
            return open("gpu");
        } catch (DeviceException e) {
            reasons = e.getMessage();
        }
        Device device;
        try {
            device = open("cpu");
        } catch (DeviceException e) {
            reasons += ". " + e.getMessage();
            device = open("jvm");
        }
        if (!WARNED.getAndSet(true)) {
            System.getLogger("dev.sassafras")
                    .log(System.Logger.Level.WARNING, "Sassafras uses the device " + device.name() + ". " + reasons);
        }
        return device;
    }

    @Override
    public Device open(String name) {
        return new OpenDevice(backend(name));
    }

    private Backend backend(String name) {
        if (name.equals("jvm")) {
            return new JvmBackend();
        } else if (name.equals("all")) {
            return openGroup(name, compiledNames());
        }
        return name.contains(",") ? openGroup(name, List.of(name.split(",", -1))) : openCompiled(name);
    }

    private static CompiledBackend openCompiled(String name) {
        try {
            if (name.equals("cpu")) {
                return CompiledBackend.openCpu();
            } else if (name.equals("gpu")) {
                return CompiledBackend.openGpu(name, 0);
            } else if (name.matches("gpu:[0-9]{1,9}")) {
                return CompiledBackend.openGpu(name, Integer.parseInt(name.substring("gpu:".length())));
            }
        } catch (DeviceException e) {
            throw new DeviceException("Cannot open " + name + ": " + e.getMessage(), e);
        }
        throw new DeviceException("There is no device named \"" + name
                + "\". The names are gpu, gpu:N, cpu, jvm, all, and lists such as gpu:0,gpu:1,cpu");
    }

    private static Backend openGroup(String name, List<String> members) {
        List<CompiledBackend> devices = new ArrayList<>();
        try {
            for (String member : members) {
                if (member.strip().equals("jvm") || member.strip().equals("all")) {
                    throw new DeviceException("Cannot open " + name + ": a list takes only gpu, gpu:N and cpu");
                }
                devices.add(openCompiled(member.strip()));
            }
        } catch (RuntimeException | Error e) {
            devices.forEach(Backend::close);
            throw e;
        }
        return new DeviceGroup(name, devices);
    }

    /** With none, the processor's, so that opening it gives the reason. */
    private List<String> compiledNames() {
        List<String> names = list().stream()
                .map(Device.Info::name)
                .filter(name -> !name.equals("jvm"))
                .toList();
        return names.isEmpty() ? List.of("cpu") : names;
    }

    @Override
    public List<Device.Info> list() {
        List<Device.Info> devices = new ArrayList<>();
        List<DeviceInfo> gpus = orNone(() -> NativeLibrary.load().gpus());
        for (int ordinal = 0; ordinal < gpus.size(); ordinal++) {
            DeviceInfo gpu = gpus.get(ordinal);
            if (gpu.refusal() == null) {
                String description = gpu.name() + ", sm_" + gpu.computeCapability() + ", " + gpu.processors()
                        + " multiprocessors, " + (gpu.memoryBytes() >> 20) + " MiB";
                devices.add(new Device.Info("gpu:" + ordinal, description));
            }
        }
        for (DeviceInfo cpu : orNone(() -> List.of(NativeLibrary.load().describe(NativeLibrary.CPU)))) {
            if (cpu.refusal() == null) {
                devices.add(new Device.Info("cpu", cpu.name() + ", " + cpu.processors() + " cores"));
            }
        }
        devices.add(JvmBackend.describe());
        return List.copyOf(devices);
    }

    /** Why a kind of device is absent is told by opening one. */
    private static List<DeviceInfo> orNone(Supplier<List<DeviceInfo>> query) {
        try {
            return query.get();
        } catch (DeviceException e) {
            return List.of();
        }
    }
}
