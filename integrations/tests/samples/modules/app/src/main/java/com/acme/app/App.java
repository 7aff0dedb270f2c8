package com.acme.app;

import com.acme.shapes.Squares;
import dev.sassafras.Device;
import java.util.List;

public final class App {
    public static List<Integer> areas(Device device) {
        return device.map(Squares.upTo(device, 3), square -> square.area());
    }

    public static void main(String[] arguments) {
        try (Device device = Device.open()) {
            System.out.println(device + " " + areas(device));
        }
    }
}
