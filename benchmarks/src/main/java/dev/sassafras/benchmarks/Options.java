package dev.sassafras.benchmarks;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** The suite's command line. */
record Options(
        Path twinSources,
        boolean small,
        boolean streams,
        boolean twins,
        boolean race,
        List<String> only,
        List<String> names) {
    static final String USAGE =
            "usage: Suite --twins FOLDER [--small] [--no-streams] [--no-twins] [--race] [--only WORD,...] [NAME...]";

    static Options parse(List<String> arguments) {
        Path twinSources = null;
        boolean small = false;
        boolean streams = true;
        boolean twins = true;
        boolean race = false;
        List<String> only = List.of();
        List<String> names = new ArrayList<>();
        for (Iterator<String> rest = arguments.iterator(); rest.hasNext(); ) {
            String argument = rest.next();
            switch (argument) {
                case "--twins" -> twinSources = rest.hasNext() ? Path.of(rest.next()) : null;
                case "--small" -> small = true;
                case "--no-streams" -> streams = false;
                case "--no-twins" -> twins = false;
                case "--race" -> race = true;
                case "--only" -> only = rest.hasNext() ? List.of(rest.next().split(",")) : only;
                default -> names.add(argument);
            }
        }
        if (twinSources == null) {
            throw new IllegalArgumentException(USAGE);
        }
        return new Options(twinSources, small, streams, twins, race, only, names);
    }
}
