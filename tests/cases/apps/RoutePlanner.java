// Finds the fastest route for each of a batch of trips, by A* over one shared road network with one-way streets
// and weight limits. The routes come back as lists of the network's own Road objects.
import dev.sassafras.Device;
import java.util.*;
import java.util.stream.*;

public class RoutePlanner {
    private static final int SIDE = 36, SPACING = 400, TRIPS = 384;

    enum RoadClass {
        LANE(8, 3),
        STREET(14, 18),
        MOTORWAY(30, 44);
        final int metresPerSecond, maxTonnes;

        RoadClass(int metresPerSecond, int maxTonnes) {
            this.metresPerSecond = metresPerSecond;
            this.maxTonnes = maxTonnes;
        }
    }

    record Vehicle(String name, int tonnes, int topSpeed) {
        boolean mayUse(Road road) {
            return tonnes <= road.kind().maxTonnes;
        }

        long millisOn(Road road) {
            return road.metres() * 1000L / Math.min(topSpeed, road.kind().metresPerSecond) + 1;
        }

        long millisAtBest(Junction from, Junction to) {
            return (long) (from.metresTo(to) * 1000 / topSpeed);
        }
    }

    static final class Junction {
        final int id, x, y;
        final List<Road> exits = new ArrayList<>();

        Junction(int id, int x, int y) {
            this.id = id;
            this.x = x;
            this.y = y;
        }

        double metresTo(Junction other) {
            double dx = x - other.x, dy = y - other.y;
            return Math.sqrt(dx * dx + dy * dy);
        }

        void connect(Junction to, RoadClass kind) {
            exits.add(new Road(this, to, kind, (int) Math.ceil(metresTo(to))));
        }
    }

    record Road(Junction from, Junction to, RoadClass kind, int metres) {}

    record Trip(Vehicle vehicle, Junction origin, Junction destination) {}

    sealed interface Plan permits Route, Unreachable {
        int explored();
    }

    record Route(Trip trip, List<Road> roads, long millis, int explored) implements Plan {}

    record Unreachable(Trip trip, int explored) implements Plan {}

    private record Label(Junction at, long cost, long estimate, Road via, Label previous) {
        static final Comparator<Label> MOST_PROMISING =
                Comparator.comparingLong(Label::estimate).thenComparingInt(label -> label.at().id);

        List<Road> roads() {
            Deque<Road> roads = new ArrayDeque<>();
            for (Label step = this; step.via != null; step = step.previous) roads.addFirst(step.via);
            return List.copyOf(roads);
        }
    }

    static Plan plan(Trip trip) {
        Vehicle vehicle = trip.vehicle();
        Map<Junction, Label> best = new HashMap<>();
        Queue<Label> frontier = new PriorityQueue<>(Label.MOST_PROMISING);
        Label start = new Label(trip.origin(), 0, 0, null, null);
        best.put(start.at(), start);
        frontier.add(start);
        int explored = 0;
        while (!frontier.isEmpty()) {
            Label here = frontier.poll();
            if (best.get(here.at()) != here) continue; // superseded while it waited
            explored++;
            if (here.at() == trip.destination()) return new Route(trip, here.roads(), here.cost(), explored);
            for (Road road : here.at().exits) {
                if (!vehicle.mayUse(road)) continue;
                long cost = here.cost() + vehicle.millisOn(road);
                Label known = best.get(road.to());
                if (known != null && known.cost() <= cost) continue;
                Label next = new Label(
                        road.to(), cost, cost + vehicle.millisAtBest(road.to(), trip.destination()), road, here);
                best.put(next.at(), next);
                frontier.add(next);
            }
        }
        return new Unreachable(trip, explored);
    }

    static List<Junction> buildNetwork(Random random) {
        List<Junction> all = new ArrayList<>();
        for (int id = 0; id < SIDE * SIDE; id++) {
            Junction here = new Junction(
                    id, id % SIDE * SPACING + random.nextInt(250), id / SIDE * SPACING + random.nextInt(250));
            if (id % SIDE > 0) join(all.get(id - 1), here, id / SIDE % 9 == 4, random);
            if (id >= SIDE) join(all.get(id - SIDE), here, id % SIDE % 9 == 4, random);
            all.add(here);
        }
        return all;
    }

    private static void join(Junction a, Junction b, boolean trunk, Random random) {
        RoadClass kind = trunk ? RoadClass.MOTORWAY : random.nextInt(10) < 3 ? RoadClass.LANE : RoadClass.STREET;
        if (trunk || random.nextInt(8) > 0) a.connect(b, kind);
        if (trunk || random.nextInt(8) > 0) b.connect(a, kind);
    }

    public static void main(String[] args) {
        Random random = new Random(7411);
        List<Junction> network = buildNetwork(random);
        List<Vehicle> fleet =
                List.of(new Vehicle("scooter", 1, 12), new Vehicle("van", 3, 30), new Vehicle("lorry", 16, 22));
        List<Trip> trips = IntStream.range(0, TRIPS)
                .mapToObj(i -> new Trip(
                        fleet.get(i % fleet.size()),
                        network.get(random.nextInt(network.size())),
                        network.get(random.nextInt(network.size()))))
                .toList();

        List<Plan> plans;
        try (Device gpu = Device.open()) {
            plans = gpu.map(trips, RoutePlanner::plan);
        }

        List<Route> routes = new ArrayList<>();
        long checksum = 0;
        for (Plan plan : plans) {
            checksum = checksum * 1_000_003 + plan.explored();
            if (plan instanceof Route route) {
                routes.add(route);
                checksum = checksum * 1_000_003 + route.millis();
                for (Road road : route.roads()) checksum = checksum * 31 + road.to().id;
            }
        }
        System.out.println(routes.size() + " trips routed, " + (plans.size() - routes.size()) + " unreachable, "
                + plans.stream().mapToInt(Plan::explored).sum() + " junctions explored");
        for (Vehicle vehicle : fleet) {
            List<Route> own = routes.stream()
                    .filter(route -> route.trip().vehicle() == vehicle)
                    .toList();
            Map<RoadClass, Integer> metres = own.stream()
                    .flatMap(route -> route.roads().stream())
                    .collect(Collectors.groupingBy(Road::kind, TreeMap::new, Collectors.summingInt(Road::metres)));
            System.out.println(vehicle.name() + ": " + own.size() + " routes, "
                    + own.stream().mapToLong(Route::millis).sum() / 1000 + " s, metres " + metres);
        }
        Route slowest = Collections.max(routes, Comparator.comparingLong(Route::millis));
        System.out.println("slowest: " + slowest.trip().origin().id + " to "
                + slowest.trip().destination().id + " over " + slowest.roads().size() + " roads in "
                + slowest.millis() / 1000 + " s");
        System.out.println("routes use the network's own roads: "
                + routes.stream()
                        .flatMap(route -> route.roads().stream())
                        .allMatch(road ->
                                network.get(road.from().id).exits.stream().anyMatch(exit -> exit == road)));
        System.out.println("checksum " + Long.toHexString(checksum));
    }
}
