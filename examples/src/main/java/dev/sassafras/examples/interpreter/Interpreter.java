package dev.sassafras.examples.interpreter;

import dev.sassafras.Device;
import java.util.List;
import java.util.stream.IntStream;

/** Runs as many different scripts as its argument says on the best device, one in each thread. */
public final class Interpreter {
    private Interpreter() {}

    public static void main(String[] args) {
        List<Code> scripts = IntStream.range(0, args.length > 0 ? Integer.parseInt(args[0]) : 1024)
                .mapToObj(seed -> Code.compile(Samples.script(seed, Samples.ENTRIES)))
                .toList();
        try (Device device = Device.open()) {
            List<Object> results = runAll(device.withListener(System.out::println), scripts);
            results.stream().limit(Samples.KIND_COUNT).forEach(System.out::println);
        }
    }

    static List<Object> runAll(Device device, List<Code> scripts) {
        return device.map(scripts, script -> script.run());
    }
}
