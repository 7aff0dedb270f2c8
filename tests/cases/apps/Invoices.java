// Prices a month of orders into invoices (volume and coupon discounts, tax by category, due dates on working days)
// and sums them into a ledger. A batch that holds a bad order is rejected as a whole.
import static java.math.BigDecimal.ZERO;

import dev.sassafras.Device;
import java.math.*;
import java.time.*;
import java.time.temporal.*;
import java.util.*;
import java.util.stream.*;

public class Invoices {
    private static final Set<DayOfWeek> WEEKEND = EnumSet.of(DayOfWeek.SATURDAY, DayOfWeek.SUNDAY);
    private static final Set<LocalDate> HOLIDAYS =
            Set.of(LocalDate.of(2024, 3, 29), LocalDate.of(2024, 4, 1), LocalDate.of(2024, 5, 1));
    private static final NavigableMap<Integer, BigDecimal> VOLUME_DISCOUNTS =
            new TreeMap<>(Map.of(10, new BigDecimal("0.025"), 25, new BigDecimal("0.06"), 50, new BigDecimal("0.125")));
    private static final BigDecimal YEARLY_INTEREST = new BigDecimal("0.0875");

    enum Category {
        FOOD("0.07"),
        BOOKS("0.055"),
        HARDWARE("0.19"),
        SERVICES("0.21");

        final BigDecimal taxRate;

        Category(String taxRate) {
            this.taxRate = new BigDecimal(taxRate);
        }
    }

    enum Terms {
        NET_14 {
            @Override
            LocalDate due(LocalDate issued) {
                return issued.plusWeeks(2);
            }
        },
        NET_30 {
            @Override
            LocalDate due(LocalDate issued) {
                return issued.plusDays(30);
            }
        },
        END_OF_NEXT_MONTH {
            @Override
            LocalDate due(LocalDate issued) {
                return issued.plusMonths(1).with(TemporalAdjusters.lastDayOfMonth());
            }
        };

        abstract LocalDate due(LocalDate issued);
    }

    record Product(String sku, Category category, BigDecimal price) {}

    record Customer(String name, Terms terms, boolean taxExempt) {}

    record Coupon(BigDecimal rate, LocalDate expires) {}

    record Line(Product product, int quantity) {}

    record Order(int id, Customer customer, LocalDate placed, List<Line> lines, Coupon coupon) {
        Optional<Coupon> validCoupon() {
            return Optional.ofNullable(coupon).filter(c -> !placed.isAfter(c.expires()));
        }
    }

    record Invoice(
            String number,
            Customer customer,
            LocalDate due,
            BigDecimal net,
            Map<Category, BigDecimal> tax,
            BigDecimal total) {
        BigDecimal interestOn(LocalDate day) {
            int daysLate = (int) Math.max(0, ChronoUnit.DAYS.between(due, day));
            BigDecimal daily = YEARLY_INTEREST.divide(BigDecimal.valueOf(day.lengthOfYear()), MathContext.DECIMAL128);
            return cents(total.multiply(BigDecimal.ONE.add(daily).pow(daysLate, MathContext.DECIMAL128))
                    .subtract(total));
        }
    }

    record Ledger(int invoices, BigDecimal net, Map<Category, BigDecimal> tax, BigDecimal interest) {
        static final Ledger EMPTY = new Ledger(0, ZERO, Map.of(), ZERO);

        static Ledger of(Invoice invoice, LocalDate day) {
            return new Ledger(1, invoice.net(), invoice.tax(), invoice.interestOn(day));
        }

        Ledger plus(Ledger other) {
            Map<Category, BigDecimal> sum = new EnumMap<>(Category.class);
            sum.putAll(tax);
            other.tax.forEach((category, amount) -> sum.merge(category, amount, BigDecimal::add));
            return new Ledger(invoices + other.invoices, net.add(other.net), sum, interest.add(other.interest));
        }
    }

    static final class BadOrderException extends IllegalArgumentException {
        private static final long serialVersionUID = 1;
        final int orderId;

        BadOrderException(Order order, Line line) {
            super("quantity " + line.quantity() + " of " + line.product().sku() + " on " + order.placed());
            orderId = order.id();
        }
    }

    static BigDecimal cents(BigDecimal amount) {
        return amount.setScale(2, RoundingMode.HALF_EVEN);
    }

    static BigDecimal price(Order order, Line line) {
        if (line.quantity() <= 0) throw new BadOrderException(order, line);
        BigDecimal volume = Optional.ofNullable(VOLUME_DISCOUNTS.floorEntry(line.quantity()))
                .map(Map.Entry::getValue)
                .orElse(ZERO);
        BigDecimal discount =
                order.validCoupon().map(Coupon::rate).map(volume::max).orElse(volume);
        return cents(line.product()
                .price()
                .multiply(BigDecimal.valueOf(line.quantity()))
                .multiply(BigDecimal.ONE.subtract(discount)));
    }

    static Invoice bill(Order order) {
        Map<Category, BigDecimal> netByCategory = order.lines().stream()
                .collect(Collectors.groupingBy(
                        line -> line.product().category(),
                        () -> new EnumMap<>(Category.class),
                        Collectors.reducing(ZERO, line -> price(order, line), BigDecimal::add)));
        Map<Category, BigDecimal> tax = new EnumMap<>(Category.class);
        if (!order.customer().taxExempt())
            netByCategory.forEach((category, net) -> tax.put(category, cents(net.multiply(category.taxRate))));
        BigDecimal net = netByCategory.values().stream().reduce(ZERO, BigDecimal::add);
        LocalDate due = Stream.iterate(order.customer().terms().due(order.placed()), day -> day.plusDays(1))
                .filter(day -> !WEEKEND.contains(day.getDayOfWeek()) && !HOLIDAYS.contains(day))
                .findFirst()
                .orElseThrow();
        return new Invoice(
                "INV-" + order.placed().getYear() + "-" + order.id(),
                order.customer(),
                due,
                net,
                Collections.unmodifiableMap(tax),
                tax.values().stream().reduce(net, BigDecimal::add));
    }

    static List<Order> generateOrders(Random random) {
        List<Product> catalogue = IntStream.range(0, 80)
                .mapToObj(i -> new Product(
                        "SKU" + (100 + i),
                        Category.values()[random.nextInt(4)],
                        BigDecimal.valueOf(99 + random.nextInt(40_000), 2)))
                .toList();
        List<Customer> customers = IntStream.range(0, 45)
                .mapToObj(i -> new Customer("account-" + i, Terms.values()[random.nextInt(3)], i % 11 == 0))
                .toList();
        Coupon spring = new Coupon(new BigDecimal("0.08"), LocalDate.of(2024, 2, 29));
        return IntStream.range(0, 2_000)
                .mapToObj(i -> new Order(
                        50_000 + i,
                        customers.get(random.nextInt(customers.size())),
                        LocalDate.of(2024, 2, 15).plusDays(random.nextInt(30)),
                        IntStream.rangeClosed(0, random.nextInt(8))
                                .mapToObj(k -> new Line(
                                        catalogue.get(random.nextInt(catalogue.size())), 1 + random.nextInt(60)))
                                .toList(),
                        random.nextInt(4) == 0 ? spring : null))
                .toList();
    }

    public static void main(String[] args) {
        List<Order> orders = generateOrders(new Random(20240215));
        List<Order> damaged = orders.stream()
                .limit(300)
                .map(order -> order.id() % 97 != 5
                        ? order
                        : new Order(
                                order.id(),
                                order.customer(),
                                order.placed(),
                                List.of(new Line(order.lines().get(0).product(), -3)),
                                null))
                .toList();
        LocalDate statementDay = LocalDate.of(2024, 4, 22);

        try (Device gpu = Device.open()) {
            try {
                System.out.println(
                        "accepted " + gpu.map(damaged, Invoices::bill).size() + " orders");
            } catch (BadOrderException e) {
                System.out.println("batch rejected at order " + e.orderId + ": " + e.getMessage());
            }
            List<Invoice> invoices = gpu.map(orders, Invoices::bill);
            Ledger ledger = gpu.reduce(
                    invoices.size(), Ledger.EMPTY, i -> Ledger.of(invoices.get(i), statementDay), Ledger::plus);

            System.out.println(ledger.invoices() + " invoices, net " + ledger.net());
            System.out.println("tax " + ledger.tax());
            System.out.println("interest by " + statementDay + ": " + ledger.interest());
            Invoice largest = Collections.max(invoices, Comparator.comparing(Invoice::total));
            System.out.println("largest " + largest.number() + " to "
                    + largest.customer().name() + ": " + largest.total() + " due " + largest.due());
            invoices.stream()
                    .collect(Collectors.toMap(
                            invoice -> YearMonth.from(invoice.due()), Invoice::total, BigDecimal::add, TreeMap::new))
                    .forEach((month, total) -> System.out.println("due in " + month + ": " + total));
            long checksum = 0;
            for (Invoice invoice : invoices) {
                String row = String.join(
                        "|",
                        invoice.number(),
                        invoice.customer().name(),
                        invoice.due().toString(),
                        invoice.net().toPlainString(),
                        invoice.tax().toString(),
                        invoice.total().toPlainString());
                checksum = checksum * 1_000_003 + row.hashCode();
            }
            System.out.println("checksum " + Long.toHexString(checksum));
        }
    }
}
