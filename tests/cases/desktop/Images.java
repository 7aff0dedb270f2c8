import dev.sassafras.Device;
import java.awt.image.BufferedImage;
import java.awt.image.DataBufferInt;
import java.awt.image.WritableRaster;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import javax.imageio.ImageIO;

/** The pixels of each standard type of image, through its colour model, its raster and its data buffer. */
public class Images {
    static final int WIDTH = 16;
    static final int HEIGHT = 5;

    static void paint(BufferedImage image, int x, int y) {
        image.setRGB(x, y, (x * 7919 + y) * 0x01030507 ^ image.getRGB(x, y));
    }

    static void invert(WritableRaster raster, int x, int y) {
        int[] samples = raster.getPixel(x, y, (int[]) null);
        samples[0] = ~samples[0] & 1;
        raster.setPixel(x, y, samples);
        raster.setSample(x, y, 0, raster.getSample(x, y, 0) + x % 2 * 16);
    }

    static int[] pixels(BufferedImage image) {
        return image.getRGB(0, 0, WIDTH, HEIGHT, null, 0, WIDTH);
    }

    static boolean agrees(Device device, BufferedImage image, BufferedImage twin) {
        device.forEach(HEIGHT, y -> {
            for (int x = 0; x < WIDTH; x++) {
                paint(image, x, y);
                invert(image.getRaster(), x, y);
            }
        });
        for (int k = 0; k < WIDTH * HEIGHT; k++) {
            paint(twin, k % WIDTH, k / WIDTH);
            invert(twin.getRaster(), k % WIDTH, k / WIDTH);
        }
        return Arrays.equals(pixels(image), pixels(twin));
    }

    static BufferedImage decoded() throws IOException {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        ImageIO.write(new BufferedImage(WIDTH, HEIGHT, BufferedImage.TYPE_INT_ARGB), "png", file);
        return ImageIO.read(new ByteArrayInputStream(file.toByteArray()));
    }

    public static void main(String[] args) throws IOException {
        try (Device device = Device.open()) {
            for (int type = BufferedImage.TYPE_INT_RGB; type <= BufferedImage.TYPE_BYTE_INDEXED; type++) {
                BufferedImage image = new BufferedImage(WIDTH, HEIGHT, type);
                System.out.println(type + " " + agrees(device, image, new BufferedImage(WIDTH, HEIGHT, type)));
            }
            System.out.println("png " + agrees(device, decoded(), decoded()));

            BufferedImage image = new BufferedImage(WIDTH, HEIGHT, BufferedImage.TYPE_INT_RGB);
            device.forEach(WIDTH, x -> {
                ((DataBufferInt) image.getRaster().getDataBuffer()).getData()[x] = x;
                image.getRaster().getDataBuffer().setElem(WIDTH + x, image.getWidth() * x);
            });
            System.out.println(Arrays.hashCode(pixels(image)));

            System.out.println(device.map(3, i -> {
                BufferedImage own = new BufferedImage(2, 2, 1 + 2 * i);
                own.setRGB(1, 1, 0x80123456);
                return own.getSubimage(1, 1, 1, 1).getRGB(0, 0);
            }));
        }
    }
}
