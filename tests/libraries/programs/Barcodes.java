// Jars: core
import com.google.zxing.BarcodeFormat;
import com.google.zxing.EncodeHintType;
import com.google.zxing.ReaderException;
import com.google.zxing.WriterException;
import com.google.zxing.qrcode.QRCodeWriter;
import com.google.zxing.qrcode.decoder.Decoder;
import java.util.Map;

/** Writes a QR code with ZXing, and reads it back. */
public class Barcodes {

    public static void main(String[] args) throws Exception {
        Trial.onDevice("QR", i -> {
            try {
                var code = new QRCodeWriter()
                        .encode("parcel/" + i, BarcodeFormat.QR_CODE, 0, 0, Map.of(EncodeHintType.MARGIN, 0));
                return code.hashCode() + new Decoder().decode(code).getText();
            } catch (WriterException | ReaderException e) {
                throw new IllegalStateException(e);
            }
        });
    }
}
