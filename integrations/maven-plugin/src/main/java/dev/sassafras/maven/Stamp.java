package dev.sassafras.maven;

import dev.sassafras.buildsupport.Compilation;
import dev.sassafras.buildsupport.KernelCompiler;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.zip.CRC32;

/**
 * Records what a compilation read and wrote, since Maven has no such check of its own.
 *
 * <p>Its first line covers every file's size and date, which is quick to check. Its second covers the contents of class
 * files in place of their dates, because compilers write the same bytes again after a change to a comment.
 */
final class Stamp {
    private final Path file;
    private final Compilation compilation;

    Stamp(Path file, Compilation compilation) {
        this.file = file;
        this.compilation = compilation;
    }

    boolean isCurrent() throws IOException {
        List<String> recorded = Files.exists(file) ? Files.readAllLines(file, StandardCharsets.ISO_8859_1) : List.of();
        if (recorded.size() != 2) {
            return false;
        }
        String byDates = digest(false);
        if (recorded.get(0).equals(byDates)) {
            return true;
        }
        boolean isSame = recorded.get(1).equals(digest(true));
        if (isSame) {
            Files.write(file, List.of(byDates, recorded.get(1)));
        }
        return isSame;
    }

    void write() throws IOException {
        Files.createDirectories(file.getParent());
        Files.write(file, List.of(digest(false), digest(true)));
    }

    private String digest(boolean readsClasses) throws IOException {
        List<Path> roots = new ArrayList<>(List.of(compilation.jdk().resolve("lib/modules"), compilation.classes()));
        roots.addAll(compilation.classPath());
        StringBuilder text = new StringBuilder(KernelCompiler.identity());
        for (Path root : roots) {
            for (Map.Entry<String, BasicFileAttributes> each : filesOf(root).entrySet()) {
                String name = each.getKey();
                long state = readsClasses && name.endsWith(".class")
                        ? checksum(Path.of(name))
                        : each.getValue().lastModifiedTime().to(TimeUnit.NANOSECONDS);
                text.append('\0')
                        .append(name)
                        .append('\0')
                        .append(each.getValue().size())
                        .append(' ')
                        .append(state);
            }
        }
        try {
            byte[] bytes = text.toString().getBytes(StandardCharsets.UTF_8);
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes));
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("every JDK has SHA-256", e);
        }
    }

    private static long checksum(Path file) throws IOException {
        CRC32 checksum = new CRC32();
        checksum.update(Files.readAllBytes(file));
        return checksum.getValue();
    }

    /** A jar itself, or the classes and compiled kernels below a folder. */
    private static Map<String, BasicFileAttributes> filesOf(Path root) throws IOException {
        Map<String, BasicFileAttributes> files = new TreeMap<>();
        if (Files.exists(root)) {
            Files.walkFileTree(
                    root, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, new SimpleFileVisitor<>() {
                        @Override
                        public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                            String name = file.toString();
                            if (file.equals(root) || name.endsWith(".class") || name.endsWith(".kernels")) {
                                files.put(name, attributes);
                            }
                            return FileVisitResult.CONTINUE;
                        }
                    });
        }
        return files;
    }
}
