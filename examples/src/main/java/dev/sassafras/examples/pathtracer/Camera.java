package dev.sassafras.examples.pathtracer;

/** A pinhole camera. */
record Camera(Vec3 eye, Vec3 forward, Vec3 right, Vec3 up) {
    static Camera looking(Vec3 eye, Vec3 target, float zoom) {
        Vec3 forward = target.minus(eye).unit();
        Vec3 right = forward.cross(new Vec3(0, 1, 0)).unit();
        return new Camera(eye, forward.times(zoom), right, right.cross(forward));
    }

    /** The ray through a place in the picture, measured from its centre in units of its height. */
    Ray through(float across, float above) {
        return new Ray(
                eye, forward.plus(right.times(across)).plus(up.times(above)).unit());
    }
}
