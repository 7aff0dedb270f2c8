// Jars: orekit hipparchus-core hipparchus-geometry hipparchus-ode hipparchus-fitting hipparchus-optim
// Jars: hipparchus-filtering hipparchus-stat
import org.orekit.frames.FramesFactory;
import org.orekit.orbits.KeplerianOrbit;
import org.orekit.orbits.PositionAngleType;
import org.orekit.propagation.analytical.KeplerianPropagator;
import org.orekit.time.AbsoluteDate;
import org.orekit.utils.Constants;

/** Propagates an orbit. */
public class Orekit {

    public static void main(String[] args) throws Exception {
        AbsoluteDate epoch = AbsoluteDate.J2000_EPOCH;
        var orbit = new KeplerianOrbit(
                7.2e6,
                0.02,
                1.1,
                0.4,
                0.5,
                0.6,
                PositionAngleType.MEAN,
                FramesFactory.getGCRF(),
                epoch,
                Constants.WGS84_EARTH_MU);
        Trial.onDevice(
                "propagator",
                i -> new KeplerianPropagator(orbit)
                        .propagate(epoch.shiftedBy(60.0 * i))
                        .getPVCoordinates()
                        .getPosition()
                        .toArray());
    }
}
