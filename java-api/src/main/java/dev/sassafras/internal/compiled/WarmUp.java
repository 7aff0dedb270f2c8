package dev.sassafras.internal.compiled;

import dev.sassafras.internal.Daemons;
import dev.sassafras.internal.host.FieldLoops;
import dev.sassafras.internal.host.Layout;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.jni.CompiledKernel;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** Does the JVM's share of a first launch, loading classes and linking method handles, while a GPU's driver starts. */
final class WarmUp implements Runnable {
    private static final AtomicBoolean HAS_STARTED = new AtomicBoolean();

    private static final String PREFIX = "dev/sassafras/internal/";
    /** How a constant pool's entry for a short text begins. Its length follows (JVMS 4.4.7). */
    private static final String SHORT_TEXT = "\1\0";

    static void start() {
        if (!HAS_STARTED.getAndSet(true)) {
            Daemons.of("sassafras-warm-up", new WarmUp()).start();
        }
    }

    /** Returns the names of the classes that it has linked. */
    static List<String> prepareAll() throws ClassNotFoundException, IOException {
        Layout.of(Throwable.class);
        long block = Raw.reallocateMemory(0, 2 * Long.BYTES);
        Raw.setMemory(block, Long.BYTES, (byte) 0);
        Raw.copyMemory(null, block, null, block + Long.BYTES, Long.BYTES);
        for (int width = 1; width <= Long.BYTES; width *= 2) {
            Raw.putBits(null, block, width, Raw.getBits(null, block, width));
        }
        Raw.freeMemory(block);
        Raw.getReference(new Object[1], Raw.arrayBaseOffset(Object[].class));
        // A launch begins by reading its image.
        List<String> names = new ArrayList<>(List.of(CompiledKernel.class.getName(), CompiledBackend.class.getName()));
        for (int next = 0; next < names.size(); next++) {
            Class<?> type = Class.forName(names.get(next), false, WarmUp.class.getClassLoader());
            // Reflection links a class, and so verifies it, but runs none of its code.
            type.getDeclaredConstructors();
            addNamedBy(type, names);
        }
        return names;
    }

    /** Leaves the events out, since those would load the flight recorder. */
    private static void addNamedBy(Class<?> type, List<String> names) throws IOException {
        String file;
        try (InputStream in = type.getResourceAsStream(
                "/".concat(type.getName().replace('.', '/')).concat(".class"))) {
            file = in == null ? "" : new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
        }
        for (int at = file.indexOf(PREFIX); at > 0; at = file.indexOf(PREFIX, at + 1)) {
            if (file.startsWith(SHORT_TEXT, at - 3) && file.charAt(at - 1) > PREFIX.length()) {
                String name = file.substring(at, at + file.charAt(at - 1)).replace('/', '.');
                if (!name.contains(".events.") && !names.contains(name)) {
                    names.add(name);
                }
            }
        }
    }

    @Override
    public void run() {
        try {
            prepareAll();
            FieldLoops.rehearse();
        } catch (ClassNotFoundException | IOException | RuntimeException | LinkageError e) {
            // Opening the device, or the launch, meets the same obstacle and reports it.
        }
    }
}
