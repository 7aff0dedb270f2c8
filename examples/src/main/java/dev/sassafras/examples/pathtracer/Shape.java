package dev.sassafras.examples.pathtracer;

/** Something that a ray can hit. */
sealed interface Shape {
    float MISS = Float.POSITIVE_INFINITY;

    /** Anything nearer is the surface that the ray has just left. */
    float NEAR = 1e-3f;

    /** How far along the ray the surface is, or {@link #MISS}. */
    float distance(Ray ray);

    Vec3 normalAt(Vec3 point);

    Material material();

    record Sphere(Vec3 centre, float radius, Material material) implements Shape {
        @Override
        public float distance(Ray ray) {
            Vec3 toCentre = centre.minus(ray.origin());
            float middle = toCentre.dot(ray.direction());
            float square = middle * middle - toCentre.dot(toCentre) + radius * radius;
            if (square < 0) {
                return MISS;
            }
            float half = (float) Math.sqrt(square);
            float distance = middle - half > NEAR ? middle - half : middle + half;
            return distance > NEAR ? distance : MISS;
        }

        @Override
        public Vec3 normalAt(Vec3 point) {
            return point.minus(centre).unit();
        }
    }

    /** The points whose product with the normal is the offset. */
    record Plane(Vec3 normal, float offset, Material material) implements Shape {
        @Override
        public float distance(Ray ray) {
            float distance = (offset - normal.dot(ray.origin())) / normal.dot(ray.direction());
            return distance > NEAR ? distance : MISS;
        }

        @Override
        public Vec3 normalAt(Vec3 point) {
            return normal;
        }
    }
}
