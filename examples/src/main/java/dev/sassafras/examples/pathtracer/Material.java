package dev.sassafras.examples.pathtracer;

/** What a surface does to light. */
sealed interface Material {
    Vec3 colourAt(Vec3 point);

    /** Where a ray goes next. By default it scatters evenly. */
    default Vec3 bounce(Vec3 direction, Vec3 normal, Dice dice) {
        return normal.plus(dice.inBall());
    }

    record Matte(Vec3 colour) implements Material {
        @Override
        public Vec3 colourAt(Vec3 point) {
            return colour;
        }
    }

    record Tiles(Vec3 even, Vec3 odd) implements Material {
        @Override
        public Vec3 colourAt(Vec3 point) {
            int tile = (int) Math.floor(point.x()) + (int) Math.floor(point.z());
            return tile % 2 == 0 ? even : odd;
        }
    }

    record Metal(Vec3 colour, float roughness) implements Material {
        @Override
        public Vec3 colourAt(Vec3 point) {
            return colour;
        }

        @Override
        public Vec3 bounce(Vec3 direction, Vec3 normal, Dice dice) {
            return direction.reflect(normal).plus(dice.inBall().times(roughness));
        }
    }

    record Glass(Vec3 colour, float refraction) implements Material {
        @Override
        public Vec3 colourAt(Vec3 point) {
            return colour;
        }

        /** Snell's law, with Schlick's estimate of how much is reflected. */
        @Override
        public Vec3 bounce(Vec3 direction, Vec3 normal, Dice dice) {
            boolean entering = direction.dot(normal) < 0;
            Vec3 facing = entering ? normal : normal.times(-1);
            float ratio = entering ? 1 / refraction : refraction;
            float cosine = -direction.dot(facing);
            float square = 1 - ratio * ratio * (1 - cosine * cosine);
            float grazing = 1 - cosine;
            float reflected = 0.04f + 0.96f * grazing * grazing * grazing * grazing * grazing;
            if (square < 0 || dice.next() < reflected) {
                return direction.reflect(facing);
            }
            return direction.times(ratio).plus(facing.times(ratio * cosine - (float) Math.sqrt(square)));
        }
    }
}
