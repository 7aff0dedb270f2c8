// Jars: ojalgo
import org.ojalgo.matrix.MatrixR064;
import org.ojalgo.matrix.store.RawStore;

/** Solves a small system. */
public class OjAlgo {

    public static void main(String[] args) throws Exception {
        MatrixR064 base = MatrixR064.FACTORY.copy(RawStore.wrap(new double[][] {{4, 1, 0}, {1, 3, 1}, {0, 1, 5}}));
        Trial.onDevice("solve", i -> base.add(i).solve(base.multiply(base)).toRawCopy1D());
    }
}
