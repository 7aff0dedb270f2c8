// Jars: ejml-simple ejml-core ejml-ddense ejml-fdense ejml-cdense ejml-zdense ejml-dsparse ejml-fsparse
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.simple.SimpleMatrix;

/** Small matrices, by the procedural interface and by the simple one. */
public class Ejml {

    public static void main(String[] args) throws Exception {
        DMatrixRMaj base = new DMatrixRMaj(new double[][] {{4, 1, 0}, {1, 3, 1}, {0, 1, 5}});
        Trial.onDevice("procedural", i -> {
            DMatrixRMaj a = base.copy();
            a.add(0, 0, i);
            DMatrixRMaj x = new DMatrixRMaj(3, 1);
            CommonOps_DDRM.solve(a, new DMatrixRMaj(new double[] {1, 2, 3}), x);
            return CommonOps_DDRM.mult(base, x, null).data;
        });
        SimpleMatrix simple = new SimpleMatrix(base);
        Trial.onDevice(
                "simple",
                i -> simple.plus(SimpleMatrix.identity(3).scale(i))
                        .invert()
                        .mult(simple.transpose())
                        .determinant());
    }
}
