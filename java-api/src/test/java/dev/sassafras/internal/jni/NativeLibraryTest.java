package dev.sassafras.internal.jni;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sassafras.DeviceException;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NativeLibraryTest {
    private static final String CLASS_PATH = System.getProperty("java.class.path");

    /** Writes back a half-changed array through several threads, and leaves the device open. */
    public static final class WriteBack {
        private WriteBack() {}

        public static void main(String[] arguments) {
            System.out.print(isRight());
        }

        public static boolean isRight() {
            int[] changed = IntStream.range(0, 2_000_000).map(i -> i / 5 % 2).toArray();
            long bytes = 4L * changed.length;
            NativeDevice device = NativeDevice.openCpu();
            long source = device.allocate(bytes);
            long snapshot = device.allocate(bytes);
            int[] host = new int[changed.length];
            Arrays.fill(host, -1);
            try (DeviceStream stream = device.openStream()) {
                stream.uploadArray(source, changed);
                stream.zero(snapshot, bytes);
                stream.writeBackArray(host, source, snapshot, 0, host.length);
            }
            return IntStream.range(0, host.length).allMatch(i -> host[i] == 2 * changed[i] - 1);
        }
    }

    @Test
    void theTrustedLookupReadsPrivateFieldsOfTheJdk() throws Throwable {
        var size = NativeLibrary.load().trustedLookup().findGetter(ArrayList.class, "size", int.class);
        assertEquals(2, (int) size.invoke(new ArrayList<>(List.of("a", "b"))));
    }

    @Test
    void imagesHaveNamesAndBadOnesAreRefused() {
        assertEquals(
                "META-INF/sassafras/a.Größe$1.kernels", NativeLibrary.load().resourceName("a.Größe$1"));
        DeviceException refusal = assertThrows(DeviceException.class, () -> new Image(new byte[] {'S', 'A'}));
        assertEquals("the kernel image is truncated", refusal.getMessage());
    }

    @Test
    void eachClassLoaderGetsItsOwnCopy() throws Exception {
        List<URL> urls = new ArrayList<>();
        for (String entry : CLASS_PATH.split(File.pathSeparator)) {
            urls.add(Path.of(entry).toUri().toURL());
        }
        for (int copy = 0; copy < 2; copy++) {
            try (var loader = new URLClassLoader(urls.toArray(new URL[0]), ClassLoader.getPlatformClassLoader())) {
                Class<?> writeBack = loader.loadClass(WriteBack.class.getName());
                assertEquals(true, writeBack.getMethod("isRight").invoke(null));
            }
        }
    }

    @Test
    void checkedJniGivesTheSameAnswerWithNoWarning() throws Exception {
        assertEquals("true", writeBackInNewJvm("-Xcheck:jni"));
    }

    @Test
    void anotherPlatformIsNamed() throws Exception {
        String output = writeBackInNewJvm("-Dos.arch=riscv64");
        assertTrue(output.contains("DeviceException") && output.contains("this is Linux on riscv64"), output);
    }

    @Test
    void theTemporaryFolderIsLeftEmptyOrNamed(@TempDir Path folder) throws Exception {
        assertEquals("true", writeBackInNewJvm("-Djava.io.tmpdir=" + folder));
        assertEquals(0, folder.toFile().list().length);

        String output = writeBackInNewJvm("-Djava.io.tmpdir=" + folder.resolve("absent"));
        assertTrue(output.contains("cannot unpack the native library into " + folder), output);
    }

    private static String writeBackInNewJvm(String option) throws Exception {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        String access = "--enable-native-access=ALL-UNNAMED";
        Process jvm = new ProcessBuilder(java, option, access, "-cp", CLASS_PATH, WriteBack.class.getName())
                .redirectErrorStream(true)
                .start();
        return new String(jvm.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    }
}
