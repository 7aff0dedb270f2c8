package dev.sassafras.device.jdk;

import dev.sassafras.device.Alias;
import dev.sassafras.device.Refuses;
import dev.sassafras.device.Replaces;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Objects;

/** Finds the three charsets that {@code String} codes by itself. */
final class Charsets {
    private Charsets() {}

    /** The JVM sets the field as it starts. */
    @Replaces("java/nio/charset/Charset.defaultCharset()Ljava/nio/charset/Charset;")
    @Alias("java/nio/charset/Charset.defaultCharset:Ljava/nio/charset/Charset;")
    static native Charset defaultCharset();

    @Replaces("java/lang/String.lookupCharset(Ljava/lang/String;)Ljava/nio/charset/Charset;")
    static Charset lookUp(String name) {
        return forName(Objects.requireNonNull(name));
    }

    @Replaces("java/nio/charset/Charset.forName(Ljava/lang/String;)Ljava/nio/charset/Charset;")
    static Charset forName(String name) {
        if ("UTF-8".equals(name) || "utf-8".equals(name) || "UTF8".equals(name) || "utf8".equals(name)) {
            return StandardCharsets.UTF_8;
        } else if ("ISO-8859-1".equals(name) || "iso-8859-1".equals(name)) {
            return StandardCharsets.ISO_8859_1;
        } else if ("US-ASCII".equals(name) || "us-ascii".equals(name) || "ASCII".equals(name)) {
            return StandardCharsets.US_ASCII;
        }
        return otherName();
    }

    @Refuses(
            what = "looking up a charset other than UTF-8, ISO-8859-1 and US-ASCII",
            help = "use one of those, or convert the text on the host")
    private static native Charset otherName();
}
