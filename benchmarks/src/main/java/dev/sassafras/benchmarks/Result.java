package dev.sassafras.benchmarks;

/**
 * A line of the report.
 *
 * @param ratio kernel time over the twin's, or NaN with no twin
 */
record Result(double ratio, String text) {
    String encode() {
        return ratio + "\t" + text;
    }

    static Result decode(String line) {
        String[] fields = line.stripTrailing().split("\t", 2);
        return new Result(Double.parseDouble(fields[0]), fields[1]);
    }
}
