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

    /** The compiler calls this and the next for {@code Charset}'s methods, so that they know these three classes. */
    static Object newDecoder(Object charset) {
        if (charset == StandardCharsets.UTF_8) {
            return utf8Decoder(charset);
        } else if (charset == StandardCharsets.ISO_8859_1) {
            return latin1Decoder(charset);
        }
        return charset == StandardCharsets.US_ASCII ? asciiDecoder(charset) : otherCoder(charset);
    }

    static Object newEncoder(Object charset) {
        if (charset == StandardCharsets.UTF_8) {
            return utf8Encoder(charset);
        } else if (charset == StandardCharsets.ISO_8859_1) {
            return latin1Encoder(charset);
        }
        return charset == StandardCharsets.US_ASCII ? asciiEncoder(charset) : otherCoder(charset);
    }

    /** It calls this in {@code String}, which needs a coder only for the others. */
    static Object otherCoder(Object charset) {
        return otherName();
    }

    @Alias("sun/nio/cs/UTF_8.newDecoder()Ljava/nio/charset/CharsetDecoder;")
    private static native Object utf8Decoder(Object charset);

    @Alias("sun/nio/cs/ISO_8859_1.newDecoder()Ljava/nio/charset/CharsetDecoder;")
    private static native Object latin1Decoder(Object charset);

    @Alias("sun/nio/cs/US_ASCII.newDecoder()Ljava/nio/charset/CharsetDecoder;")
    private static native Object asciiDecoder(Object charset);

    @Alias("sun/nio/cs/UTF_8.newEncoder()Ljava/nio/charset/CharsetEncoder;")
    private static native Object utf8Encoder(Object charset);

    @Alias("sun/nio/cs/ISO_8859_1.newEncoder()Ljava/nio/charset/CharsetEncoder;")
    private static native Object latin1Encoder(Object charset);

    @Alias("sun/nio/cs/US_ASCII.newEncoder()Ljava/nio/charset/CharsetEncoder;")
    private static native Object asciiEncoder(Object charset);

    @Refuses(
            what = "a charset other than UTF-8, ISO-8859-1 and US-ASCII",
            help = "use one of those, or convert the text on the host")
    private static native Charset otherName();
}
