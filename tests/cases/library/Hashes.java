import dev.sassafras.Device;
import dev.sassafras.IndexFunction;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.CRC32C;

/** Digests and checksums, made in the kernel and on the host. */
public class Hashes {
    static final String[] NAMES = {
        "MD5", "sha1", "SHA-224", "SHA-256", "Sha-384", "SHA-512", "SHA-512/224", "SHA-512/256"
    };

    static byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        for (int k = 0; k < length; k++) bytes[k] = (byte) (k * 37 + length);
        return bytes;
    }

    static MessageDigest digest(String name) {
        try {
            return MessageDigest.getInstance(name);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    static Object hash(MessageDigest prototype, int i) {
        try {
            MessageDigest digest = i % 9 == 8 ? (MessageDigest) prototype.clone() : digest(NAMES[i % 9]);
            digest.update((byte) i);
            digest.update(ByteBuffer.wrap(bytes(i)).asReadOnlyBuffer());
            String first = HexFormat.of().formatHex(digest.digest(bytes(i / 2)));
            return digest.getAlgorithm() + first + HexFormat.of().formatHex(digest.digest());
        } catch (CloneNotSupportedException e) {
            throw new IllegalStateException(e);
        }
    }

    public static void main(String[] args) {
        try (Device device = Device.open()) {
            MessageDigest prototype = digest("SHA-256");
            prototype.update(bytes(70));
            compare(device, "digests", 200, i -> hash(prototype, i));
            MessageDigest made = device.map(1, i -> digest("MD5")).get(0);
            System.out.println(
                    made.getProvider().getName() + " " + HexFormat.of().formatHex(made.digest()));
            compare(device, "CRC32C", 40, i -> {
                CRC32C crc = new CRC32C();
                crc.update(i);
                crc.update(bytes(i + 3), 2, i);
                crc.update(ByteBuffer.wrap(bytes(i)));
                return crc.getValue();
            });
        }
    }

    static void compare(Device device, String label, int count, IndexFunction<Object> function) {
        List<Object> found = device.map(count, function);
        int same = 0;
        for (int i = 0; i < count; i++) {
            Object expected = function.apply(i);
            if (expected.equals(found.get(i))) same++;
            else System.out.println(expected + " is not " + found.get(i));
        }
        System.out.println(label + ": " + same + " of " + count);
    }
}
