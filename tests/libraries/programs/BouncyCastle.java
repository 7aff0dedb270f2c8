// Jars: bcprov-jdk18on
import org.bouncycastle.crypto.InvalidCipherTextException;
import org.bouncycastle.crypto.digests.SHA3Digest;
import org.bouncycastle.crypto.engines.AESEngine;
import org.bouncycastle.crypto.modes.GCMBlockCipher;
import org.bouncycastle.crypto.params.AEADParameters;
import org.bouncycastle.crypto.params.Ed25519PrivateKeyParameters;
import org.bouncycastle.crypto.params.KeyParameter;
import org.bouncycastle.crypto.signers.Ed25519Signer;
import org.bouncycastle.util.encoders.Hex;

/** Digests, a cipher and a signature, by the lightweight interface. */
public class BouncyCastle {
    static byte[] digest(int i) {
        var digest = new SHA3Digest(256);
        digest.update(("row" + i).getBytes(), 0, 4);
        byte[] out = new byte[32];
        digest.doFinal(out, 0);
        return out;
    }

    public static void main(String[] args) throws Exception {
        KeyParameter key = new KeyParameter(digest(0));
        Trial.onDevice("AES-GCM", i -> {
            var cipher = GCMBlockCipher.newInstance(AESEngine.newInstance());
            cipher.init(true, new AEADParameters(key, 128, digest(i)));
            byte[] out = new byte[cipher.getOutputSize(32)];
            try {
                cipher.doFinal(out, cipher.processBytes(digest(i), 0, 32, out, 0));
            } catch (InvalidCipherTextException e) {
                throw new IllegalStateException(e);
            }
            return Hex.toHexString(out);
        });
        var secret = new Ed25519PrivateKeyParameters(digest(1));
        Trial.onDevice("Ed25519", i -> {
            var signer = new Ed25519Signer();
            signer.init(true, secret);
            signer.update(digest(i), 0, 32);
            return signer.generateSignature();
        });
    }
}
