// Jars: s2-geometry-library-java guava failureaccess proj4j
import com.google.common.geometry.S2CellId;
import com.google.common.geometry.S2LatLng;
import org.locationtech.proj4j.CRSFactory;
import org.locationtech.proj4j.CoordinateTransformFactory;
import org.locationtech.proj4j.ProjCoordinate;

/** Cells on the sphere, and a map projection. The coordinates are rounded, since they come from {@code Math.sin}. */
public class Maps {

    public static void main(String[] args) throws Exception {
        Trial.onDevice(
                "S2",
                i -> S2CellId.fromLatLng(S2LatLng.fromDegrees(48.1 + i / 100.0, 11.5))
                        .parent(12)
                        .toToken());
        var from = new CRSFactory().createFromParameters("degrees", "+proj=longlat +datum=WGS84");
        var to = new CRSFactory().createFromParameters("UTM", "+proj=utm +zone=32 +datum=WGS84");
        Trial.onDevice("Proj4J", i -> (float) new CoordinateTransformFactory()
                .createTransform(from, to)
                .transform(new ProjCoordinate(9.5, 48 + i / 100.0), new ProjCoordinate())
                .y);
    }
}
