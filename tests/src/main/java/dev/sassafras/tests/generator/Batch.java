package dev.sassafras.tests.generator;

import dev.sassafras.tests.Completed;
import dev.sassafras.tests.Project;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Tries many programs on all the devices with one start of a JVM, and more only to place a fault.
 *
 * @param isQuick whether to compile only the variant that each program runs, and not to specialise it
 */
record Batch(Path folder, List<String> devices, boolean isQuick, Firings firings) {
    Batch(Path folder, List<String> devices, boolean isQuick) {
        this(folder, devices, isQuick, new Firings(specialises(devices, isQuick)));
    }

    private static boolean specialises(List<String> devices, boolean isQuick) {
        return !isQuick && !gpus(devices).isEmpty();
    }

    private static List<String> gpus(List<String> devices) {
        return devices.stream().filter(device -> device.startsWith("gpu")).toList();
    }

    /** One that can work beside this one, and adds to its firings. */
    Batch inFolder(String name) {
        return new Batch(folder.resolve(name), devices, isQuick, firings);
    }

    /** Returns a verdict for each text. The sources and classes stay in the folder. */
    List<Verdict> check(List<String> texts) {
        Project project = new Project(folder)
                .switchingOn("SASSAFRAS_STATISTICS")
                .switchingOn("SASSAFRAS_ALWAYS_TILE")
                .switchingOn("SASSAFRAS_GPU_SCHEDULES");
        // Batches run side by side, and the driver's shared cache would make them take turns.
        project.setting("RAYON_NUM_THREADS", "2").switchingOn("CUDA_CACHE_DISABLE");
        List<String> classPath = new ArrayList<>();
        for (Map.Entry<String, List<Path>> group : write(project, texts).entrySet()) {
            String classes = Project.CLASSES + "-" + classPath.size();
            classPath.add(classes);
            Javac.compile(group.getValue(), project.libraries(), project.file(classes));
            if (isQuick) {
                project.setting("SASSAFRAS_ONLY_VARIANT", group.getKey());
            }
            if (!devices.equals(List.of("jvm"))) {
                Completed compiled = project.tryCompile(classes, classes);
                if (compiled.status() != 0) {
                    return placeRefusal(texts, compiled);
                }
                firings.add(compiled.err());
            }
        }

        List<Verdict> verdicts = run(project, classPath, devices, texts.size());
        if (specialises(devices, isQuick)) {
            project.switchingOn(Runner.ALWAYS_SPECIALISE);
            List<Verdict> specialised = run(project, classPath, gpus(devices), texts.size());
            for (int k = 0; k < verdicts.size(); k++) {
                if (verdicts.get(k).equals(Verdict.PASSED)) {
                    verdicts.set(k, specialised.get(k));
                }
            }
        }
        return verdicts;
    }

    /** Returns the sources that can be compiled together, by the words for their variant. */
    private Map<String, List<Path>> write(Project project, List<String> texts) {
        Map<String, List<Path>> groups = new LinkedHashMap<>();
        for (int k = 0; k < texts.size(); k++) {
            String name = Runner.className(k);
            project.source(name, Generator.source(name, texts.get(k)));
            groups.computeIfAbsent(isQuick ? Layout.of(texts.get(k)).words() : "", words -> new ArrayList<>())
                    .add(project.file(name + ".java"));
        }
        return groups;
    }

    private List<Verdict> placeRefusal(List<String> texts, Completed compiled) {
        if (texts.size() == 1) {
            return List.of(new Verdict(Verdict.Kind.NOT_COMPILED, Firings.otherLines(compiled.err())));
        }
        List<Verdict> verdicts = new ArrayList<>(check(texts.subList(0, texts.size() / 2)));
        verdicts.addAll(check(texts.subList(texts.size() / 2, texts.size())));
        return verdicts;
    }

    /** If the JVM dies, the fault is that of the first program with no line, and another JVM runs the rest. */
    private List<Verdict> run(Project project, List<String> classPath, List<String> on, int count) {
        List<Verdict> verdicts = new ArrayList<>();
        while (verdicts.size() < count) {
            Completed run = project.runFrom(
                    classPath,
                    on.get(0),
                    "-XX:TieredStopAtLevel=1",
                    "-XX:+UseSerialGC",
                    Runner.class.getName(),
                    String.join(" ", on),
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
            if (verdicts.size() < count && run.status() != Runner.DEVICE_FAILED) {
                String detail = "status " + run.status() + " " + Firings.otherLines(run.err());
                verdicts.add(new Verdict(Verdict.Kind.CRASHED, detail));
            }
        }
        return verdicts;
    }
}
