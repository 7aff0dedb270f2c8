import static org.mockito.ArgumentMatchers.anyInt;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.mockStatic;
import static org.mockito.Mockito.spy;
import static org.mockito.Mockito.when;

import dev.sassafras.Device;
import dev.sassafras.DeviceException;
import java.util.function.Supplier;

/** Mockito rewrites a mocked class, and {@code Object} with it. */
public class Mocked {
    static class Rates {
        int rate(int k) {
            return k + 1;
        }
    }

    static class Fees {
        int fee(int k) {
            return k + 2;
        }
    }

    static class Tax {
        static int on(int k) {
            return k + 3;
        }
    }

    static class Key {}

    static void show(String name, Supplier<Object> launch) {
        try {
            System.out.println(launch.get());
        } catch (DeviceException e) {
            System.out.println(e.getMessage().contains("another Mocked$" + name) ? "refused" : e);
        }
    }

    static Object rates(Device device, Rates rates) {
        return device.reduceInt(1, 0, i -> rates.rate(i), Integer::sum);
    }

    public static void main(String[] arguments) {
        try (Device device = Device.open()) {
            show("Rates", () -> rates(device, new Rates()));
            Rates rates = mock(Rates.class);
            when(rates.rate(anyInt())).thenReturn(42);
            show("Rates", () -> rates(device, rates));

            Fees fees = spy(new Fees());
            when(fees.fee(0)).thenReturn(43);
            show("Fees", () -> device.reduceInt(1, 0, i -> fees.fee(i), Integer::sum));

            try (var tax = mockStatic(Tax.class)) {
                tax.when(() -> Tax.on(0)).thenReturn(44);
                show("Tax", () -> device.reduceInt(1, 0, i -> Tax.on(i), Integer::sum));
            }

            Key[] keys = {new Key(), new Key()};
            show("", () -> device.reduceInt(2, 0, i -> keys[i].equals(keys[1]) ? 5 : 0, Integer::sum));
        }
    }
}
