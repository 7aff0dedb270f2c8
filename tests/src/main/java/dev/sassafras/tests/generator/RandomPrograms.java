package dev.sassafras.tests.generator;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.LongStream;

/** The command behind {@code scripts/random-programs}, which describes it. */
public final class RandomPrograms {
    private static final String USAGE = "usage: random-programs [--quick] "
            + "check [data] FIRST LAST | shrink [data] SEED | sweep [FIRST LAST] | show [data] SEED | show sweep NUMBER";

    private RandomPrograms() {}

    /** The arguments are a folder, the devices' names separated by spaces, and the command's words. */
    public static void main(String[] args) {
        List<String> words = new ArrayList<>(List.of(args).subList(2, args.length));
        Batch batch = new Batch(Path.of(args[0]), List.of(args[1].split(" ")), words.remove("--quick"));
        Family family = words.remove("data") ? Family.DATA : Family.KERNELS;
        String call = String.join(" ", words).replaceAll("\\b\\d+\\b", "N");
        long[] numbers = words.stream()
                .filter(word -> word.matches("\\d+"))
                .mapToLong(Long::parseLong)
                .toArray();
        boolean succeeded = switch (call) {
            case "check N N" -> {
                boolean passed = check(batch, numbers[0], numbers[1], family::text);
                System.out.println("Kernels in which each transformation fired: "
                        + batch.firings().kernels());
                System.out.println("Programs in which each mechanism of the run time did: "
                        + batch.firings().programs());
                yield passed;
            }
            case "sweep" -> check(batch, 1, Sweep.size(), Sweep::text);
            case "sweep N N" -> check(batch, numbers[0], numbers[1], Sweep::text);
            case "shrink N" -> shrink(batch, family, numbers[0]);
            case "show N" -> show(family.text(numbers[0]));
            case "show sweep N" -> show(Sweep.text(numbers[0]));
            default -> {
                System.err.println(USAGE);
                yield false;
            }
        };
        System.exit(succeeded ? 0 : 1);
    }

    private static boolean check(Batch batch, long first, long last, LongFunction<String> textOf) {
        List<Long> numbers = LongStream.rangeClosed(first, last).boxed().toList();
        int failed = Campaign.check(batch, numbers, textOf).size();
        System.out.println(numbers.size() - failed + " passed, " + failed + " failed on " + batch.devices());
        return failed == 0 && !numbers.isEmpty();
    }

    private static boolean show(String text) {
        System.out.println(Generator.source(Runner.className(0), text));
        return true;
    }

    private static boolean shrink(Batch batch, Family family, long seed) {
        Verdict.Kind kind = batch.check(List.of(family.text(seed))).get(0).kind();
        if (kind == Verdict.Kind.PASSED) {
            System.out.println("Seed " + seed + " passes on " + batch.devices());
            return false;
        }
        String smallest = Shrinker.shrink(
                family.program(seed),
                texts -> batch.check(texts).stream()
                        .map(verdict -> verdict.kind() == kind)
                        .toList());
        Verdict verdict = batch.check(List.of(smallest)).get(0);
        show(smallest);
        System.out.println(verdict.kind() + ": " + verdict.detail());
        System.out.println("Its source and classes are in " + batch.folder());
        return true;
    }
}
