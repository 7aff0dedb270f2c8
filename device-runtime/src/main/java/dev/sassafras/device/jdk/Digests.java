package dev.sassafras.device.jdk;

import dev.sassafras.device.Alias;
import dev.sassafras.device.BySpecification;
import dev.sassafras.device.Refuses;
import dev.sassafras.device.Replaces;
import java.util.Objects;

/** Finds the digests of the JDK's own provider by name, without the search of providers, which loads classes. */
final class Digests {
    private Digests() {}

    @BySpecification
    @Replaces("java/security/MessageDigest.getInstance(Ljava/lang/String;)Ljava/security/MessageDigest;")
    static Object getInstance(String name) {
        return newDigest(engine(Objects.requireNonNull(name, "null algorithm name")), name, provider());
    }

    private static Object engine(String name) {
        if (is(name, "SHA-256") || is(name, "SHA256")) {
            return sha256();
        } else if (is(name, "MD5")) {
            return md5();
        } else if (is(name, "SHA-1") || is(name, "SHA1") || is(name, "SHA")) {
            return sha1();
        } else if (is(name, "SHA-512") || is(name, "SHA512")) {
            return sha512();
        } else if (is(name, "SHA-384") || is(name, "SHA384")) {
            return sha384();
        } else if (is(name, "SHA-224") || is(name, "SHA224")) {
            return sha224();
        } else if (is(name, "SHA-512/256") || is(name, "SHA512/256")) {
            return sha512To256();
        } else if (is(name, "SHA-512/224") || is(name, "SHA512/224")) {
            return sha512To224();
        }
        return otherName();
    }

    /** {@code equalsIgnoreCase} would bring in Unicode's tables. */
    private static boolean is(String name, String capitals) {
        boolean isSame = name.length() == capitals.length();
        for (int k = 0; isSame && k < capitals.length(); k++) {
            char letter = name.charAt(k);
            isSame = (letter >= 'a' && letter <= 'z' ? letter - 'a' + 'A' : letter) == capitals.charAt(k);
        }
        return isSame;
    }

    @Alias(
            "java/security/MessageDigest$Delegate$CloneableDelegate.<init>(Ljava/security/MessageDigestSpi;Ljava/lang/String;Ljava/security/Provider;)V")
    private static native Object newDigest(Object engine, String name, Object provider);

    /** The one static field that is sure to hold that provider. */
    @Alias("sun/security/util/ManifestEntryVerifier$SunProviderHolder.instance:Ljava/security/Provider;")
    private static native Object provider();

    @Alias("sun/security/provider/MD5.<init>()V")
    private static native Object md5();

    @Alias("sun/security/provider/SHA.<init>()V")
    private static native Object sha1();

    @Alias("sun/security/provider/SHA2$SHA224.<init>()V")
    private static native Object sha224();

    @Alias("sun/security/provider/SHA2$SHA256.<init>()V")
    private static native Object sha256();

    @Alias("sun/security/provider/SHA5$SHA384.<init>()V")
    private static native Object sha384();

    @Alias("sun/security/provider/SHA5$SHA512.<init>()V")
    private static native Object sha512();

    @Alias("sun/security/provider/SHA5$SHA512_224.<init>()V")
    private static native Object sha512To224();

    @Alias("sun/security/provider/SHA5$SHA512_256.<init>()V")
    private static native Object sha512To256();

    @Refuses(what = "a digest other than MD5, SHA-1 and SHA-2", help = "use one of those, or hash on the host")
    private static native Object otherName();
}
