package dev.sassafras.benchmarks.everyday;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.geom.GeometryFactory;

/** Finds a point's distance from a polygon of 32 corners with a hole, with JTS. */
final class Distances implements Benchmark {
    @Override
    public Problem create(boolean small) {
        int n = small ? 300 : 1 << 19;
        GeometryFactory factory = new GeometryFactory();
        Geometry centre = factory.createPoint(new Coordinate(0.5, 0.5));
        Geometry field = centre.buffer(0.3).difference(centre.buffer(0.1, 2));
        float[] x = Noise.floats(n, 1);
        float[] y = Noise.floats(n, 2);
        double[] results = new double[n];
        return Problem.line(
                n,
                i -> results[i] = field.distance(factory.createPoint(new Coordinate(x[i], y[i]))),
                Output.of(results));
    }
}
