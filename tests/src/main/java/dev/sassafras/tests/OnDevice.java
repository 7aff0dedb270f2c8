package dev.sassafras.tests;

import dev.sassafras.Device;
import dev.sassafras.IndexFunction;
import dev.sassafras.IndexKernel;
import dev.sassafras.ItemFunction;
import dev.sassafras.ItemKernel;
import dev.sassafras.Kernel;
import dev.sassafras.PointKernel;
import java.util.List;

/** Hands each launch to a device. */
record OnDevice(Device device) implements Launcher {
    @Override
    public void forEach(int count, IndexKernel kernel) {
        device.forEach(count, kernel);
    }

    @Override
    public void forEach(int width, int height, PointKernel kernel) {
        device.forEach(width, height, kernel);
    }

    @Override
    public <T> void forEach(List<T> items, ItemKernel<T> kernel) {
        device.forEach(items, kernel);
    }

    @Override
    public <R> List<R> map(int count, IndexFunction<R> function) {
        return device.map(count, function);
    }

    @Override
    public <T, R> List<R> map(List<T> items, ItemFunction<T, R> function) {
        return device.map(items, function);
    }

    @Override
    public void run(List<? extends Kernel> jobs) {
        device.run(jobs);
    }

    @Override
    public boolean isAllOrNothing() {
        return !device.name().equals("jvm");
    }
}
