import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.sassafras.Device;

/** Compiling every subtype of these would outgrow the budget. */
public class Immutables {
    public static void main(String[] args) {
        ImmutableList<Double> rates = ImmutableList.of(1.5, 2.5, 4.0);
        ImmutableMap<String, Integer> units = ImmutableMap.of("k0", 3, "k1", 5, "k2", 7);
        try (Device device = Device.open()) {
            System.out.println(device.map(6, i -> rates.get(i % rates.size()) * units.getOrDefault("k" + i, -1)));
        }
    }
}
