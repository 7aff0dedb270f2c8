package dev.sassafras.benchmarks;

/**
 * A line of the report.
 *
 * @param ratio kernel time over the naive twin's, or NaN with no such twin
 * @param overExpert likewise for expert code
 * @param speedUp the parallel stream's time over the whole call's
 */
record Result(double ratio, double overExpert, double speedUp, String text) {
    Result(double ratio, String text) {
        this(ratio, Double.NaN, Double.NaN, text);
    }

    String encode() {
        return ratio + "\t" + overExpert + "\t" + speedUp + "\t" + text;
    }

    static Result decode(String line) {
        String[] fields = line.stripTrailing().split("\t", 4);
        return new Result(
                Double.parseDouble(fields[0]), Double.parseDouble(fields[1]), Double.parseDouble(fields[2]), fields[3]);
    }
}
