// Ten-day Monte Carlo market risk of a mixed book: every position is revalued in every scenario.
// Prints value at risk, expected shortfall, the worst scenario by desk and a checksum of all profits and losses.
import dev.sassafras.Device;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.SplittableRandom;

public class PortfolioRisk {
    static final int SCENARIOS = 12_000, POSITIONS = 48;
    static final double HORIZON = 10 / 252.0;

    enum Desk {
        EQUITIES,
        DERIVATIVES,
        RATES
    }

    enum Right {
        CALL(1),
        PUT(-1);
        final int sign;

        Right(int sign) {
            this.sign = sign;
        }
    }

    record Asset(int id, double volatility, double marketLoading) {}

    /** StrictMath throughout, because a risk run has to be reproducible to the cent. */
    record Market(double[] spots, double rate, double elapsed) {
        double spot(Asset asset) {
            return spots[asset.id()];
        }

        double discount(double years) {
            return StrictMath.exp(-rate * (years - elapsed));
        }

        Market shocked(List<Asset> assets, int scenario) {
            var random = new SplittableRandom(20_240_611L + scenario);
            double common = gaussian(random);
            double[] moved = spots.clone();
            for (Asset asset : assets) {
                double beta = asset.marketLoading(), sigma = asset.volatility() * Math.sqrt(HORIZON);
                double z = beta * common + Math.sqrt(1 - beta * beta) * gaussian(random);
                moved[asset.id()] *= StrictMath.exp(sigma * z - sigma * sigma / 2);
            }
            return new Market(moved, rate + 0.002 * (0.3 * common + 0.95 * gaussian(random)), elapsed + HORIZON);
        }
    }

    sealed interface Instrument {
        double price(Market market);
    }

    record Stock(Asset asset) implements Instrument {
        @Override
        public double price(Market market) {
            return market.spot(asset);
        }
    }

    record Option(Asset asset, Right right, double strike, double expiry) implements Instrument {
        @Override
        public double price(Market market) {
            double spot = market.spot(asset), presentStrike = strike * market.discount(expiry);
            double deviation = asset.volatility() * Math.sqrt(expiry - market.elapsed());
            double d1 = StrictMath.log(spot / presentStrike) / deviation + deviation / 2;
            int s = right.sign;
            return s * (spot * normalCdf(s * d1) - presentStrike * normalCdf(s * (d1 - deviation)));
        }
    }

    record CashFlow(double years, double amount) {}

    record Bond(List<CashFlow> flows) implements Instrument {
        static Bond bullet(int years, double coupon) {
            var flows = new ArrayList<CashFlow>();
            for (int y = 1; y <= years; y++) flows.add(new CashFlow(y, y == years ? 100 + coupon : coupon));
            return new Bond(List.copyOf(flows));
        }

        @Override
        public double price(Market market) {
            double value = 0;
            for (CashFlow flow : flows) value += flow.amount() * market.discount(flow.years());
            return value;
        }
    }

    record Spread(Instrument bought, Instrument sold) implements Instrument {
        @Override
        public double price(Market market) {
            return bought.price(market) - sold.price(market);
        }
    }

    record Position(Desk desk, Instrument instrument, int quantity, double cost) {
        long profitInCents(Market market) {
            return Math.round(100 * quantity * (instrument.price(market) - cost));
        }
    }

    record Outcome(int scenario, long total, long[] byDesk) {
        static Outcome worse(Outcome a, Outcome b) {
            return a == null || b != null && b.total < a.total ? b : a;
        }
    }

    static Outcome revalue(List<Position> book, Market market, int scenario) {
        long[] byDesk = new long[Desk.values().length];
        book.forEach(position -> byDesk[position.desk().ordinal()] += position.profitInCents(market));
        return new Outcome(scenario, Arrays.stream(byDesk).reduce(0, Math::addExact), byDesk);
    }

    static double gaussian(SplittableRandom random) {
        double radius = Math.sqrt(-2 * StrictMath.log(1 - random.nextDouble()));
        return radius * StrictMath.cos(2 * Math.PI * random.nextDouble());
    }

    /** The logistic approximation with a cubic term, good to about four decimals. */
    static double normalCdf(double z) {
        return 1 / (1 + StrictMath.exp(-z * (1.5976 + 0.070566 * z * z)));
    }

    static Position randomPosition(Random random, List<Asset> assets, Market today) {
        Asset asset = assets.get(random.nextInt(assets.size()));
        double strike = Math.rint(today.spot(asset) * (0.85 + 0.3 * random.nextDouble()));
        var option = new Option(asset, Right.values()[random.nextInt(2)], strike, 0.25 * (1 + random.nextInt(6)));
        Instrument instrument = switch (random.nextInt(5)) {
            case 0 -> new Stock(asset);
            case 1 -> Bond.bullet(2 + random.nextInt(9), 2 + 0.25 * random.nextInt(12));
            case 2 -> new Spread(option, new Option(asset, option.right(), strike * 1.1, option.expiry()));
            default -> option;
        };
        Desk desk = instrument instanceof Stock
                ? Desk.EQUITIES
                : instrument instanceof Bond ? Desk.RATES : Desk.DERIVATIVES;
        return new Position(desk, instrument, 100 * (random.nextInt(60) - 15), instrument.price(today));
    }

    public static void main(String[] args) {
        var random = new Random(7);
        var assets = new ArrayList<Asset>();
        double[] spots = new double[8];
        for (int id = 0; id < spots.length; id++) {
            spots[id] = 20 + random.nextInt(180);
            assets.add(new Asset(id, 0.15 + 0.3 * random.nextDouble(), 0.4 + 0.5 * random.nextDouble()));
        }
        var today = new Market(spots, 0.035, 0);
        var book = new ArrayList<Position>();
        while (book.size() < POSITIONS) book.add(randomPosition(random, assets, today));

        long[] profits = new long[SCENARIOS];
        try (Device gpu = Device.open()) {
            Outcome worst = gpu.reduce(
                    SCENARIOS,
                    null,
                    s -> {
                        Outcome outcome = revalue(book, today.shocked(assets, s), s);
                        profits[s] = outcome.total();
                        return outcome;
                    },
                    Outcome::worse);
            long sum = gpu.reduceLong(SCENARIOS, 0L, s -> profits[s], Long::sum);
            int losing = gpu.reduceInt(SCENARIOS, 0, s -> profits[s] < 0 ? 1 : 0, Integer::sum);
            double mean = (double) sum / SCENARIOS, tolerance = 1e7;
            double squares = gpu.reduceDouble(SCENARIOS, 0.0, s -> Math.pow(profits[s] - mean, 2), Double::sum);
            double regret = gpu.reduceDouble(SCENARIOS, 0.0, s -> Math.exp(-profits[s] / tolerance), Double::sum);

            System.out.println(book.size() + " positions, " + SCENARIOS + " scenarios, " + losing + " of them losing");
            print("mean profit", mean);
            print("standard deviation", Math.sqrt(squares / (SCENARIOS - 1)));
            print("entropic risk", tolerance * Math.log(regret / SCENARIOS));
            long[] sorted = Arrays.stream(profits).sorted().toArray();
            print("99% value at risk", -sorted[SCENARIOS / 100]);
            print(
                    "97.5% expected shortfall",
                    -Arrays.stream(sorted, 0, SCENARIOS / 40).average().orElseThrow());
            print("worst scenario, number " + worst.scenario(), worst.total());
            for (Desk desk : Desk.values()) print("  " + desk, worst.byDesk()[desk.ordinal()]);
            System.out.printf("checksum %016x%n", Arrays.stream(profits).reduce(0, (h, v) -> h * 1_000_003 + v));
        }
    }

    static void print(String label, double cents) {
        System.out.printf(Locale.ROOT, "%-30s %,12.0f%n", label, cents / 100);
    }
}
