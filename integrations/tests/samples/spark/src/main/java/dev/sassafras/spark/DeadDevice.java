package dev.sassafras.spark;

import dev.sassafras.Device;
import dev.sassafras.DeviceException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/** Stands in for a GPU's hardware fault, which no test can cause. */
public final class DeadDevice {
    /** The first attempt meets the fault. A later one returns true once the first one's process has ended. */
    public static boolean dieOrOutlive(String pidFile) throws Exception {
        Path file = Path.of(pidFile);
        if (!Files.exists(file)) {
            Files.writeString(file, Long.toString(ProcessHandle.current().pid()));
            return new ExecutorDevice(Device.open("cpu"), () -> true).use(device -> {
                throw new DeviceException("the GPU's context is dead");
            });
        }
        ProcessHandle first =
                ProcessHandle.of(Long.parseLong(Files.readString(file))).orElse(null);
        if (ProcessHandle.current().equals(first)) {
            // Spark may hand out a task before it hears that the executor is ending.
            TimeUnit.SECONDS.sleep(60);
            return false;
        }
        return first == null || first.onExit().get(60, TimeUnit.SECONDS) != null;
    }
}
