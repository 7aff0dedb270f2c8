import dev.sassafras.Device;
import dev.sassafras.Half;
import java.util.Arrays;

/** The JDK's own conversions of half precision, on a device and beside those of {@code Half}. */
public class Halves {
    public static void main(String[] args) {
        int count = 1 << 16;
        float[] wide = new float[count];
        short[] narrow = new short[count];
        try (Device device = Device.open()) {
            device.forEach(count, i -> {
                wide[i] = Float.float16ToFloat((short) i);
                narrow[i] = Float.floatToFloat16(spread(i));
            });
        }
        int differences = 0;
        for (int i = 0; i < count; i++) {
            float widened = Float.float16ToFloat((short) i);
            short narrowed = Float.floatToFloat16(spread(i));
            differences += Float.compare(widened, wide[i]) != 0 || narrowed != narrow[i] ? 1 : 0;
            differences += Float.compare(widened, Half.float16ToFloat((short) i)) != 0 ? 1 : 0;
            differences += narrowed != Half.floatToFloat16(spread(i)) ? 1 : 0;
        }
        System.out.println(differences + " differences");
        System.out.println(Arrays.toString(new float[] {wide[1], wide[0x3c00], wide[0xfbff], wide[0x7c00]}));
    }

    /** Which NaN the JDK makes of another than the usual one depends on its processor. */
    static float spread(int i) {
        float value = Float.intBitsToFloat(i << 16 | i * 0x1000 & 0xffff);
        return Float.isNaN(value) ? Float.NaN : value;
    }
}
