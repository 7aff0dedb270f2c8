// Jars: commons-math3
import org.apache.commons.math3.analysis.solvers.BrentSolver;
import org.apache.commons.math3.distribution.NormalDistribution;
import org.apache.commons.math3.exception.NoBracketingException;
import org.apache.commons.math3.linear.Array2DRowRealMatrix;
import org.apache.commons.math3.linear.ArrayRealVector;
import org.apache.commons.math3.linear.LUDecomposition;
import org.apache.commons.math3.special.Beta;
import org.apache.commons.math3.special.Erf;
import org.apache.commons.math3.special.Gamma;

/** Special functions, a root solver, a decomposition and a distribution. */
public class CommonsMath {
    static double[] special(double x) {
        return new double[] {Gamma.gamma(x), Gamma.digamma(x), Erf.erf(x / 4), Beta.regularizedBeta(0.3, x, 2)};
    }

    static double cubeRoot(double cube) {
        try {
            return new BrentSolver(1e-12).solve(100, x -> x * x * x - cube, 0, 2);
        } catch (NoBracketingException e) {
            return -e.getFHi();
        }
    }

    static double[] solve(int k) {
        double[][] rows = {{k, 2, 1}, {1, 3, k}, {4, 1, 7}};
        return new LUDecomposition(new Array2DRowRealMatrix(rows))
                .getSolver()
                .solve(new ArrayRealVector(new double[] {1, 2, 3}))
                .toArray();
    }

    public static void main(String[] args) {
        Trial.onDevice("special functions", i -> special(0.25 + i % 30));
        Trial.onDevice("solver", i -> cubeRoot(i % 12 + 0.5));
        Trial.onDevice("decomposition", i -> solve(i % 5));
        Trial.onDevice("distribution", i -> new NormalDistribution(i, 2).cumulativeProbability(7));
    }
}
