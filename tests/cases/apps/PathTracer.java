// Renders a small still life by recursive path tracing, one thread and one random stream for each pixel.
// Prints a thumbnail, the number of rays and checksums of the radiance buffer and of the 8-bit image.
import dev.sassafras.Device;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

public class PathTracer {
    static final int WIDTH = 160, HEIGHT = 96, SAMPLES = 10, MAX_DEPTH = 8;
    static final double EPSILON = 1e-6, MISS = Double.POSITIVE_INFINITY;

    record Vec3(double x, double y, double z) {
        static final Vec3 ZERO = new Vec3(0, 0, 0), ONE = new Vec3(1, 1, 1), UP = new Vec3(0, 1, 0);

        Vec3 plus(Vec3 o) {
            return new Vec3(x + o.x, y + o.y, z + o.z);
        }

        Vec3 minus(Vec3 o) {
            return new Vec3(x - o.x, y - o.y, z - o.z);
        }

        Vec3 times(Vec3 o) {
            return new Vec3(x * o.x, y * o.y, z * o.z);
        }

        Vec3 times(double k) {
            return new Vec3(x * k, y * k, z * k);
        }

        double dot(Vec3 o) {
            return x * o.x + y * o.y + z * o.z;
        }

        Vec3 unit() {
            return times(1 / Math.sqrt(dot(this)));
        }

        Vec3 reflect(Vec3 normal) {
            return minus(normal.times(2 * dot(normal)));
        }

        static Vec3 randomUnit(SplittableRandom random) {
            while (true) {
                var v = new Vec3(random.nextDouble() - 0.5, random.nextDouble() - 0.5, random.nextDouble() - 0.5);
                if (v.dot(v) > EPSILON && v.dot(v) <= 0.25) return v.unit();
            }
        }
    }

    record Ray(Vec3 origin, Vec3 direction) {
        Vec3 at(double t) {
            return origin.plus(direction.times(t));
        }
    }

    sealed interface Shape {
        double distance(Ray ray);

        Vec3 normalAt(Vec3 point);

        Material material();
    }

    record Sphere(Vec3 centre, double radius, Material material) implements Shape {
        @Override
        public double distance(Ray ray) {
            Vec3 offset = ray.origin().minus(centre);
            double b = offset.dot(ray.direction()), discriminant = b * b - offset.dot(offset) + radius * radius;
            if (discriminant < 0) return MISS;
            double root = Math.sqrt(discriminant);
            return -b - root > EPSILON ? -b - root : -b + root > EPSILON ? -b + root : MISS;
        }

        @Override
        public Vec3 normalAt(Vec3 point) {
            return point.minus(centre).unit();
        }
    }

    record Plane(Vec3 normal, double offset, Material material) implements Shape {
        @Override
        public double distance(Ray ray) {
            double t = (offset - ray.origin().dot(normal)) / ray.direction().dot(normal);
            return t > EPSILON ? t : MISS;
        }

        @Override
        public Vec3 normalAt(Vec3 point) {
            return normal;
        }
    }

    @FunctionalInterface
    interface Texture {
        Vec3 at(Vec3 point);
    }

    sealed interface Material {}

    record Lamp(Vec3 glow) implements Material {}

    sealed interface Surface extends Material {
        Vec3 scatter(Vec3 incoming, Vec3 normal, SplittableRandom random);

        default Vec3 tint(Vec3 point) {
            return Vec3.ONE;
        }
    }

    record Matte(Texture texture) implements Surface {
        @Override
        public Vec3 scatter(Vec3 incoming, Vec3 normal, SplittableRandom random) {
            return normal.plus(Vec3.randomUnit(random).times(0.999)).unit();
        }

        @Override
        public Vec3 tint(Vec3 point) {
            return texture.at(point);
        }
    }

    record Metal(Vec3 colour, double roughness) implements Surface {
        @Override
        public Vec3 scatter(Vec3 incoming, Vec3 normal, SplittableRandom random) {
            return incoming.reflect(normal)
                    .plus(Vec3.randomUnit(random).times(roughness))
                    .unit();
        }

        @Override
        public Vec3 tint(Vec3 point) {
            return colour;
        }
    }

    record Glass(double index) implements Surface {
        @Override
        public Vec3 scatter(Vec3 incoming, Vec3 normal, SplittableRandom random) {
            boolean entering = incoming.dot(normal) < 0;
            Vec3 facing = entering ? normal : normal.times(-1);
            double ratio = entering ? 1 / index : index, cos = Math.min(-incoming.dot(facing), 1);
            double k = 1 - ratio * ratio * (1 - cos * cos), r = (1 - index) / (1 + index), m = 1 - cos;
            double reflectance = r * r + (1 - r * r) * m * m * m * m * m;
            if (k < 0 || random.nextDouble() < reflectance) return incoming.reflect(facing);
            return incoming.times(ratio)
                    .plus(facing.times(ratio * cos - Math.sqrt(k)))
                    .unit();
        }
    }

    record Sample(Vec3 light, int rays) {}

    record Scene(Vec3 eye, List<Shape> shapes) {
        Sample trace(Ray ray, int depth, SplittableRandom random) {
            if (depth == MAX_DEPTH) return new Sample(Vec3.ZERO, 0);
            Shape nearest = null;
            double distance = MISS;
            for (Shape shape : shapes) {
                double t = shape.distance(ray);
                if (t < distance) {
                    distance = t;
                    nearest = shape;
                }
            }
            if (nearest == null)
                return new Sample(
                        new Vec3(0.25, 0.35, 0.5).times(1 + ray.direction().y()), 1);
            if (nearest.material() instanceof Lamp lamp) return new Sample(lamp.glow(), 1);
            var surface = (Surface) nearest.material();
            Vec3 point = ray.at(distance), onward = surface.scatter(ray.direction(), nearest.normalAt(point), random);
            Sample rest = trace(new Ray(point, onward), depth + 1, random);
            return new Sample(rest.light().times(surface.tint(point)), rest.rays() + 1);
        }

        Sample pixel(int x, int y) {
            var random = new SplittableRandom(1_000_003L * y + x);
            Vec3 sum = Vec3.ZERO;
            int rays = 0;
            for (int s = 0; s < SAMPLES; s++) {
                var aim = new Vec3(x + random.nextDouble() - WIDTH / 2, HEIGHT / 2 - y - random.nextDouble(), -HEIGHT);
                Sample sample = trace(new Ray(eye, aim.unit()), 0, random);
                sum = sum.plus(sample.light());
                rays += sample.rays();
            }
            return new Sample(sum.times(1.0 / SAMPLES), rays);
        }
    }

    static int channel(double linear) {
        return (int) Math.round(255 * Math.sqrt(Math.min(linear, 1)));
    }

    public static void main(String[] args) {
        Texture tiles = p -> Vec3.ONE.times(((long) Math.floor(p.x()) + (long) Math.floor(p.z())) % 2 == 0 ? 0.8 : 0.2);
        Vec3 red = new Vec3(0.8, 0.2, 0.15);
        var scene = new Scene(
                new Vec3(0, 1.2, 5),
                List.of(
                        new Plane(Vec3.UP, 0, new Matte(tiles)),
                        new Sphere(new Vec3(-2.2, 1, 0), 1, new Matte(p -> red)),
                        new Sphere(new Vec3(0, 1, 0.5), 1, new Glass(1.5)),
                        new Sphere(new Vec3(2.2, 1, 0), 1, new Metal(new Vec3(0.9, 0.75, 0.4), 0.1)),
                        new Sphere(new Vec3(1, 4.2, -1.5), 1.2, new Lamp(new Vec3(9, 8, 7)))));
        var film = new Sample[WIDTH * HEIGHT];
        var image = new int[WIDTH * HEIGHT];
        try (Device gpu = Device.open()) {
            gpu.forEach(WIDTH, HEIGHT, (x, y) -> {
                Sample sample = scene.pixel(x, y);
                Vec3 c = sample.light();
                film[y * WIDTH + x] = sample;
                image[y * WIDTH + x] = channel(c.x()) << 16 | channel(c.y()) << 8 | channel(c.z());
            });
        }
        for (int y = 6; y < HEIGHT; y += 12) {
            var row = new StringBuilder("|");
            for (int x = 0; x < WIDTH; x += 3) row.append(" .:-=+*#%@".charAt((image[y * WIDTH + x] >> 8 & 255) / 26));
            System.out.println(row.append('|'));
        }
        long bits = Arrays.stream(film)
                .map(Sample::light)
                .flatMapToDouble(c -> Arrays.stream(new double[] {c.x(), c.y(), c.z()}))
                .mapToLong(Double::doubleToLongBits)
                .reduce(0, (h, v) -> h * 1_000_003 + v);
        System.out.println("rays " + Arrays.stream(film).mapToLong(Sample::rays).sum());
        System.out.printf("radiance checksum %016x, image checksum %08x%n", bits, Arrays.hashCode(image));
    }
}
