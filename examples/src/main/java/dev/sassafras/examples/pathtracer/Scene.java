package dev.sassafras.examples.pathtracer;

import dev.sassafras.examples.pathtracer.Material.Glass;
import dev.sassafras.examples.pathtracer.Material.Matte;
import dev.sassafras.examples.pathtracer.Material.Metal;
import dev.sassafras.examples.pathtracer.Material.Tiles;
import dev.sassafras.examples.pathtracer.Shape.Plane;
import dev.sassafras.examples.pathtracer.Shape.Sphere;
import java.util.ArrayList;
import java.util.List;

/** Shapes under a sky, and a camera. Nothing here knows about devices. */
public final class Scene {
    private static final int BOUNCES = 8;

    private final Shape[] shapes;
    private final Camera camera;

    private Scene(Shape[] shapes, Camera camera) {
        this.shapes = shapes;
        this.camera = camera;
    }

    /** Three large balls and two rows of marbles on a tiled floor. */
    public static Scene marbles() {
        Material glass = new Glass(new Vec3(0.97f, 1, 0.98f), 1.5f);
        List<Shape> shapes = new ArrayList<>();
        shapes.add(
                new Plane(new Vec3(0, 1, 0), 0, new Tiles(new Vec3(0.8f, 0.75f, 0.65f), new Vec3(0.2f, 0.25f, 0.2f))));
        shapes.add(new Sphere(new Vec3(-2.2f, 1, 0), 1, new Matte(new Vec3(0.8f, 0.2f, 0.1f))));
        shapes.add(new Sphere(new Vec3(0, 1, 0), 1, glass));
        shapes.add(new Sphere(new Vec3(2.2f, 1, 0), 1, new Metal(new Vec3(0.9f, 0.8f, 0.6f), 0.02f)));
        for (int k = 0; k < 12; k++) {
            Vec3 colour = new Vec3(0.1f + 0.2f * (k % 5), 0.85f - 0.06f * k, 0.15f + 0.25f * (k % 4));
            Material material = k % 3 == 0 ? new Matte(colour) : k % 3 == 1 ? new Metal(colour, 0.2f) : glass;
            shapes.add(new Sphere(new Vec3(0.55f * k - 3, 0.28f, 1.6f + 0.9f * (k % 2)), 0.28f, material));
        }
        return new Scene(
                shapes.toArray(new Shape[0]), Camera.looking(new Vec3(1, 2.4f, 8), new Vec3(0, 0.7f, 0), 1.7f));
    }

    /** The colour of a pixel as 0xRRGGBB: the mean of so many paths. */
    public int pixel(int x, int y, int width, int height, int paths) {
        Dice dice = new Dice(y * width + x);
        Vec3 sum = new Vec3(0, 0, 0);
        for (int path = 0; path < paths; path++) {
            float across = (x + dice.next() - width * 0.5f) / height;
            float above = 0.5f - (y + dice.next()) / height;
            sum = sum.plus(light(camera.through(across, above), BOUNCES, dice));
        }
        Vec3 mean = sum.times(1f / paths);
        return channel(mean.x()) << 16 | channel(mean.y()) << 8 | channel(mean.z());
    }

    private Vec3 light(Ray ray, int bounces, Dice dice) {
        Shape nearest = null;
        float distance = Shape.MISS;
        for (Shape shape : shapes) {
            float candidate = shape.distance(ray);
            if (candidate < distance) {
                distance = candidate;
                nearest = shape;
            }
        }
        if (nearest == null) {
            return sky(ray.direction());
        }
        if (bounces == 0) {
            return new Vec3(0, 0, 0);
        }
        Vec3 point = ray.at(distance);
        Material material = nearest.material();
        Vec3 onward =
                material.bounce(ray.direction(), nearest.normalAt(point), dice).unit();
        return material.colourAt(point).times(light(new Ray(point, onward), bounces - 1, dice));
    }

    private static Vec3 sky(Vec3 direction) {
        float height = Math.max(direction.y(), 0);
        return new Vec3(1, 0.95f, 0.9f).times(1 - height).plus(new Vec3(0.45f, 0.65f, 1).times(height));
    }

    private static int channel(float intensity) {
        return Math.min(255, (int) (256 * (float) Math.sqrt(intensity)));
    }
}
