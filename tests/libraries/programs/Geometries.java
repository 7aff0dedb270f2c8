// Jars: jts-core
import org.locationtech.jts.algorithm.locate.SimplePointInAreaLocator;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.io.ParseException;
import org.locationtech.jts.io.WKTReader;

/** Points in a polygon with a hole, and their distances from it. */
public class Geometries {
    static Coordinate point(int i) {
        return new Coordinate(i % 8 * 1.5 - 1, i / 8 * 2.5);
    }

    public static void main(String[] args) throws ParseException {
        Geometry field = new WKTReader().read("POLYGON ((0 0, 9 1, 8 9, 4 6, 1 10, 0 0), (2 2, 6 2, 4 4, 2 2))");
        Trial.onDevice("locate", i -> SimplePointInAreaLocator.locate(point(i), field));
        Trial.onDevice("distance", i -> field.distance(field.getFactory().createPoint(point(i))));
    }
}
