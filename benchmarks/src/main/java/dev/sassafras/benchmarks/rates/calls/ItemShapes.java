package dev.sassafras.benchmarks.rates.calls;

import static dev.sassafras.benchmarks.rates.calls.Trades.besideStream;
import static dev.sassafras.benchmarks.rates.calls.Trades.listOf;

import dev.sassafras.Device;
import java.util.List;

/** Maps lists whose items are more than flat records of one class. */
public final class ItemShapes {
    private record Point(double x, double y) {}

    private record Segment(Point from, Point to) {
        Point middle() {
            return new Point((from.x + to.x) / 2, (from.y + to.y) / 2);
        }
    }

    private sealed interface Shape {
        double area();
    }

    private record Circle(double radius) implements Shape {
        @Override
        public double area() {
            return Math.PI * radius * radius;
        }
    }

    private record Box(double width, double height) implements Shape {
        @Override
        public double area() {
            return width * height;
        }
    }

    private record Triangle(double base, double height) implements Shape {
        @Override
        public double area() {
            return base * height / 2;
        }
    }

    private record Product(double price, double tax) {}

    private record Sale(Product product, int units) {
        Double total() {
            return units * product.price * (1 + product.tax);
        }
    }

    private enum Side {
        BUY,
        SELL
    }

    private record Order(Side side, double amount) {
        Order reversed() {
            return new Order(side == Side.BUY ? Side.SELL : Side.BUY, -amount);
        }
    }

    private ItemShapes() {}

    public static Timing nested(Device device, int n) {
        List<Segment> segments = listOf(n, i -> new Segment(new Point(i, i % 7), new Point(i % 11, -i)));
        return besideStream(device, on -> on.map(segments, Segment::middle), segments, Segment::middle);
    }

    public static Timing mixed(Device device, int n) {
        List<Shape> shapes = listOf(n, i -> switch (Integer.bitCount(i) % 3) {
            case 0 -> new Circle(i % 13);
            case 1 -> new Box(i % 17, i % 19);
            default -> new Triangle(i % 23, i % 29);
        });
        return besideStream(device, on -> on.map(shapes, Shape::area), shapes, Shape::area);
    }

    public static Timing shared(Device device, int n) {
        List<Product> products = listOf(1000, i -> new Product(1 + i % 97, i % 3 / 10.0));
        List<Sale> sales = listOf(n, i -> new Sale(products.get(i % products.size()), 1 + i % 9));
        return besideStream(device, on -> on.map(sales, Sale::total), sales, Sale::total);
    }

    public static Timing enums(Device device, int n) {
        List<Order> orders = listOf(n, i -> new Order(i % 3 == 0 ? Side.BUY : Side.SELL, i));
        return besideStream(device, on -> on.map(orders, Order::reversed), orders, Order::reversed);
    }
}
