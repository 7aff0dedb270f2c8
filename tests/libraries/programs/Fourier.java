// Jars: JTransforms JLargeArrays commons-math3
import org.jtransforms.fft.DoubleFFT_1D;

/** Transforms signals by a plan of the host's. */
public class Fourier {

    public static void main(String[] args) throws Exception {
        DoubleFFT_1D plan = new DoubleFFT_1D(64);
        Trial.onDevice("FFT", i -> {
            double[] signal = new double[64];
            for (int k = 0; k < signal.length; k++) {
                signal[k] = k * i % 13;
            }
            plan.realForward(signal);
            return signal;
        });
    }
}
