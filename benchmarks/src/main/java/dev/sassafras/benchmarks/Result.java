package dev.sassafras.benchmarks;

/**
 * A line of the report.
 *
 * @param ratio kernel time over the naive twin's, or NaN with no such twin
 * @param overExpert likewise for expert code
 */
record Result(double ratio, double overExpert, String text) {
    Result(double ratio, String text) {
        this(ratio, Double.NaN, text);
    }

    String encode() {
        return ratio + "\t" + overExpert + "\t" + text;
    }

    static Result decode(String line) {
        String[] fields = line.stripTrailing().split("\t", 3);
        return new Result(Double.parseDouble(fields[0]), Double.parseDouble(fields[1]), fields[2]);
    }
}
