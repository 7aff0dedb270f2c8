package dev.sassafras.tests.generator;

import dev.sassafras.tests.Completed;
import dev.sassafras.tests.Project;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Tries many programs with one start each of javac, the compiler and a JVM, and more only to place a fault. */
record Batch(Path folder, String device, Firings firings) {
    Batch(Path folder, String device) {
        this(folder, device, new Firings(device));
    }

    /** Returns a verdict for each text. */
    List<Verdict> check(List<String> texts) {
        Project project = write(0, texts);
        if (!device.equals("jvm")) {
            Completed compiled = project.switchingOn("SASSAFRAS_STATISTICS").tryCompile();
            if (compiled.status() != 0) {
                if (texts.size() == 1) {
                    return List.of(new Verdict(
                            Verdict.Kind.NOT_COMPILED, compiled.err().strip()));
                }
                List<Verdict> verdicts = new ArrayList<>(check(texts.subList(0, texts.size() / 2)));
                verdicts.addAll(check(texts.subList(texts.size() / 2, texts.size())));
                return verdicts;
            }
            firings.add(compiled.err());
        }
        List<Verdict> verdicts = run(project, texts.size());
        if (Firings.specialises(device)) {
            List<Verdict> specialised = run(project.switchingOn(Runner.ALWAYS_SPECIALISE), texts.size());
            for (int k = 0; k < verdicts.size(); k++) {
                if (verdicts.get(k).equals(Verdict.PASSED)) {
                    verdicts.set(k, specialised.get(k));
                }
            }
        }
        return verdicts;
    }

    /** Leaves the programs' sources and classes in the folder, numbered from {@code first}. */
    Project write(long first, List<String> texts) {
        Project project = new Project(folder);
        for (int k = 0; k < texts.size(); k++) {
            String name = Runner.className(first + k);
            project.source(name, Generator.source(name, texts.get(k)));
        }
        return project.javac();
    }

    private List<Verdict> run(Project project, int count) {
        List<Verdict> verdicts = new ArrayList<>();
        while (verdicts.size() < count) {
            runRest(project, verdicts, count);
        }
        return verdicts;
    }

    /** If the JVM dies, the fault is that of the first program with no line. */
    private void runRest(Project project, List<Verdict> verdicts, int count) {
        Completed run = project.runFrom(
                List.of(Project.JAR, Project.CLASSES),
                device,
                Runner.class.getName(),
                String.valueOf(verdicts.size()),
                String.valueOf(count - 1));
        firings.add(run.err());
        for (String line : run.out().lines().toList()) {
            String prefix = Runner.className(verdicts.size()) + ": ";
            if (line.startsWith(prefix)) {
                String detail = line.substring(prefix.length());
                verdicts.add(
                        detail.equals(Runner.PASSED) ? Verdict.PASSED : new Verdict(Verdict.Kind.DIFFERED, detail));
            }
        }
        if (verdicts.size() < count) {
            verdicts.add(new Verdict(
                    Verdict.Kind.CRASHED,
                    "status " + run.status() + " " + run.err().strip()));
        }
    }
}
