import dev.sassafras.Device;

public final class More {
    public static void main(String[] arguments) {
        try (Device device = Device.open()) {
            System.out.println(device.map(3, i -> i * i));
        }
    }
}
