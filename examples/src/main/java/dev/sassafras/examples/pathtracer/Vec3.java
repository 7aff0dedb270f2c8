package dev.sassafras.examples.pathtracer;

/** A point, a direction or a colour. */
record Vec3(float x, float y, float z) {
    Vec3 plus(Vec3 v) {
        return new Vec3(x + v.x, y + v.y, z + v.z);
    }

    Vec3 minus(Vec3 v) {
        return new Vec3(x - v.x, y - v.y, z - v.z);
    }

    Vec3 times(float factor) {
        return new Vec3(x * factor, y * factor, z * factor);
    }

    Vec3 times(Vec3 v) {
        return new Vec3(x * v.x, y * v.y, z * v.z);
    }

    float dot(Vec3 v) {
        return x * v.x + y * v.y + z * v.z;
    }

    Vec3 cross(Vec3 v) {
        return new Vec3(y * v.z - z * v.y, z * v.x - x * v.z, x * v.y - y * v.x);
    }

    Vec3 unit() {
        return times(1 / (float) Math.sqrt(dot(this)));
    }

    Vec3 reflect(Vec3 normal) {
        return minus(normal.times(2 * dot(normal)));
    }
}
