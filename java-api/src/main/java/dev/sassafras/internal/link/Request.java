package dev.sassafras.internal.link;

import dev.sassafras.Collect;
import dev.sassafras.Combiner;
import dev.sassafras.internal.host.ClassResources;
import dev.sassafras.internal.host.LambdaClasses;
import dev.sassafras.internal.host.LoadedClasses;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** What to compile for a launch, in the words of {@code cli/src/at_launch.rs}. */
final class Request {
    private static final String SEPARATOR = "\0";
    private static final List<Class<?>> COMPANIONS = List.of(
            Combiner.class,
            Combiner.OfInt.class,
            Combiner.OfLong.class,
            Combiner.OfFloat.class,
            Combiner.OfDouble.class,
            Collect.Factory.class,
            Collect.Merger.class);

    final Subjects subjects;
    final ClassLoader loader;
    /** The classes, beside the subjects, whose objects the kernel must have code for. */
    final Set<String> types = new TreeSet<>();
    /** The names of the classes to take from the JVM, since their files are not what it runs. */
    final Set<String> running = new TreeSet<>();

    private final UnfitKernel refusal;

    Request(Subjects subjects, Object[] arguments, UnfitKernel refusal) {
        this.subjects = subjects;
        this.loader = ClassResources.loaderOf(subjects.first());
        this.refusal = refusal;
        for (Class<?> type : refusal.unlikeTheirFiles()) {
            running.add(type.getName());
        }
        for (int i = 1; i < arguments.length; i++) {
            for (Class<?> companion : COMPANIONS) {
                if (companion.isInstance(arguments[i])) {
                    types.add(word(arguments[i].getClass()));
                }
            }
        }
        if (refusal.unknownType() != null) {
            types.add(word(refusal.unknownType()));
            addItemTypes(arguments);
        }
    }

    /** Whether the compiler can be given each class that the launch has named. */
    boolean isPossible() {
        for (Class<?> subject : subjects.classes()) {
            if (!isWithinReach(subject)) {
                return false;
            }
        }
        for (Class<?> type : refusal.unlikeTheirFiles()) {
            // The compiler reads those from the JDK's image.
            if (LoadedClasses.isOfJdk(type)) {
                return false;
            }
        }
        return refusal.unknownType() == null || isWithinReach(refusal.unknownType());
    }

    /** The part that says which kernel it is. */
    String kernel() {
        Set<String> lines = new TreeSet<>();
        for (Class<?> subject : subjects.classes()) {
            lines.add("subject" + SEPARATOR + word(subject) + "\n");
        }
        return subjects.operation().name() + "\n" + String.join("", lines);
    }

    String text() {
        StringBuilder text = new StringBuilder(kernel());
        for (String type : types) {
            text.append("type").append(SEPARATOR).append(type).append('\n');
        }
        return text.toString();
    }

    /** The name of the class whose class file has the code of one of {@link #types}. */
    static String holderName(String type) {
        return type.split(SEPARATOR, 2)[0];
    }

    /** Where one item's class is unknown, the others' often are too, and each would cost a compilation. */
    private void addItemTypes(Object[] arguments) {
        Set<Class<?>> seen = new HashSet<>();
        for (Object argument : arguments) {
            for (Object item : argument instanceof Object[] items ? items : new Object[0]) {
                if (item != null && seen.add(item.getClass()) && isWithinReach(item.getClass())) {
                    types.add(word(item.getClass()));
                }
            }
        }
    }

    private boolean isWithinReach(Class<?> type) {
        if (type.isArray()) {
            return false;
        }
        try {
            Class<?> holder = Class.forName(Subjects.holderName(type), false, loader);
            return holder.getClassLoader() == type.getClassLoader() && ClassResources.classFile(holder) != null;
        } catch (ClassNotFoundException | LinkageError e) {
            return false;
        }
    }

    private static String word(Class<?> type) {
        return LambdaClasses.isLambda(type)
                ? LambdaClasses.holderName(type) + SEPARATOR + String.join(SEPARATOR, LambdaClasses.constants(type))
                : type.getName();
    }
}
