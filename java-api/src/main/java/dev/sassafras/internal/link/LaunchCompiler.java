package dev.sassafras.internal.link;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sassafras.DeviceException;
import dev.sassafras.internal.events.Events;
import dev.sassafras.internal.host.ClassResources;
import dev.sassafras.internal.host.LambdaClasses;
import dev.sassafras.internal.host.LoadedClasses;
import dev.sassafras.internal.jni.CompiledKernel;
import dev.sassafras.internal.jni.Image;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Set;
import java.util.TreeSet;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/**
 * Gives a request's kernel from the cache, or else from the compiler.
 *
 * <p>An entry's name covers the compiler, the JDK, the kernel and its holders' class files. It is used only if every
 * other class file in it is the same to the byte, so that its line numbers are right too. A kernel that holds
 * classes which only this JVM has is not cached.
 */
final class LaunchCompiler {
    /**
     * @param types as in {@link Request#types}
     * @param absent the classes that the loader lacked
     * @param digest of the class files that the kernel was made from
     */
    private record Entry(Set<String> types, Set<String> absent, String digest, byte[] image) {}

    private LaunchCompiler() {}

    /** Adds to the request's types those that earlier runs came to need. */
    static LinkedKernel kernelFor(Request request) {
        String what = Subjects.describe(request.subjects.first());
        try {
            CacheFolder cache = CacheFolder.get();
            String key = key(request);
            Entry entry = request.running.isEmpty() ? read(cache.kernel(key)) : null;
            if (entry != null) {
                request.types.addAll(entry.types());
                LinkedKernel cached = entry.types().equals(request.types) ? linkIfCurrent(entry, request) : null;
                if (cached != null) {
                    return cached;
                }
            }
            return compile(request, what, cache, key);
        } catch (IOException e) {
            throw new DeviceException(
                    "Cannot compile " + what + ": " + e + ". The compiler needs room, and leave to run, in its cache;"
                            + " name another folder with -Dsassafras.cache",
                    e);
        }
    }

    private static LinkedKernel compile(Request request, String what, CacheFolder cache, String key)
            throws IOException {
        Object event = Events.beginCompilation();
        Path work = cache.newWorkFolder();
        try {
            Set<String> absent = new LoaderClasses(request)
                    .write(work.resolve(CompilerProcess.OWN_JAR), work.resolve(CompilerProcess.LIBRARIES_JAR));
            byte[] image = CompilerProcess.run(cache, work, request.text(), what);
            LinkedKernel kernel = link(image, request);
            if (!request.subjects.areServedBy(kernel)) {
                throw new DeviceException(
                        "Cannot compile " + what + ": the class file that its loader gives is not the one that runs");
            }
            if (request.running.isEmpty()) {
                cache.writeKernel(key, encode(new Entry(request.types, absent, digest(kernel), image)), work);
            }
            Events.endCompilation(event, kernel.compiled().name());
            return kernel;
        } finally {
            CacheFolder.delete(work);
        }
    }

    private static LinkedKernel link(byte[] bytes, Request request) {
        Image image = new Image(bytes);
        return new LinkedKernel(image, 0, image.kernel(0), request.loader);
    }

    /** Returns null if the entry is damaged or out of date. */
    private static LinkedKernel linkIfCurrent(Entry entry, Request request) {
        for (String name : entry.absent()) {
            if (request.loader.getResource(ClassResources.fileName(name)) != null) {
                return null;
            }
        }
        try {
            LinkedKernel kernel = link(entry.image(), request);
            return digest(kernel).equals(entry.digest()) && request.subjects.areServedBy(kernel) ? kernel : null;
        } catch (DeviceException damaged) {
            return null;
        }
    }

    private static String key(Request request) throws IOException {
        Path jdk = Path.of(System.getProperty("java.home"), "lib", "modules");
        MessageDigest key = sha256();
        String tools = CompilerProcess.identity() + "\n" + Runtime.version() + "\n" + Files.size(jdk) + "\n";
        key.update((tools + request.kernel()).getBytes(UTF_8));
        Set<String> holders = new TreeSet<>();
        for (Class<?> subject : request.subjects.classes()) {
            holders.add(LambdaClasses.holderName(subject));
        }
        for (String holder : holders) {
            Class<?> type = LoadedClasses.find(holder, request.loader);
            if (type == null) {
                throw new DeviceException("The loader of " + holder + " no longer finds it");
            }
            key.update(ClassResources.classFile(type));
        }
        return HexFormat.of().formatHex(key.digest());
    }

    private static String digest(LinkedKernel kernel) {
        MessageDigest digest = sha256();
        for (CompiledKernel.Dependency dependency : kernel.compiled().dependencies()) {
            Class<?> type = kernel.types().load(dependency.className());
            byte[] classFile = type == null || type.getClassLoader() == null ? null : ClassResources.classFile(type);
            digest.update(classFile == null ? new byte[1] : classFile);
        }
        return HexFormat.of().formatHex(digest.digest());
    }

    private static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("Every JDK has SHA-256", e);
        }
    }

    /** The zlib format is here for its checksum. */
    private static byte[] encode(Entry entry) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (var out = new DataOutputStream(new DeflaterOutputStream(bytes, new Deflater(Deflater.NO_COMPRESSION)))) {
            writeNames(out, entry.types());
            writeNames(out, entry.absent());
            out.writeUTF(entry.digest());
            out.write(entry.image());
        }
        return bytes.toByteArray();
    }

    /** Returns null for a file that is absent or damaged. */
    private static Entry read(Path file) {
        CacheFolder.touch(file);
        try (var in =
                new DataInputStream(new InflaterInputStream(new ByteArrayInputStream(Files.readAllBytes(file))))) {
            return new Entry(readNames(in), readNames(in), in.readUTF(), in.readAllBytes());
        } catch (IOException e) {
            return null;
        }
    }

    private static void writeNames(DataOutputStream out, Set<String> names) throws IOException {
        out.writeInt(names.size());
        for (String name : names) {
            out.writeUTF(name);
        }
    }

    private static Set<String> readNames(DataInputStream in) throws IOException {
        Set<String> names = new TreeSet<>();
        for (int count = in.readInt(); count > 0; count--) {
            names.add(in.readUTF());
        }
        return names;
    }
}
