package dev.sassafras.benchmarks;

import dev.sassafras.Device;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Takes one measurement for {@link Suite}, in a JVM of its own: there the JIT sees one kernel only, as in a user's
 * program, and inlines it into the stream. Its arguments are the class, the twin's executable or "", and the options.
 */
final class Measure {
    private Measure() {}

    public static void main(String[] args) throws Exception {
        var constructor = Class.forName(args[0]).getDeclaredConstructor();
        constructor.setAccessible(true);
        Object subject = constructor.newInstance();
        Optional<Path> twin =
                Optional.of(args[1]).filter(path -> !path.isEmpty()).map(Path::of);
        Options options = Options.parse(List.of(args).subList(2, args.length));
        try (Device device = Device.open()) {
            Result result = subject instanceof Rate rate
                    ? new Result(Double.NaN, rate.measure(device, options.small(), options.only()))
                    : options.race()
                            ? Race.run((Benchmark) subject, device, options.small())
                            : Comparison.run((Benchmark) subject, device, options, twin);
            System.out.println(result.encode());
        }
    }
}
