package dev.sassafras.internal.link;

import dev.sassafras.internal.host.ClassResources;
import dev.sassafras.internal.host.LambdaClasses;
import dev.sassafras.internal.host.LoadedClasses;
import dev.sassafras.internal.jni.Role;
import dev.sassafras.internal.launch.Launch;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** What to compile for a launch, in the words of {@code cli/src/at_launch.rs}. */
final class Request {
    static final String SEPARATOR = "\0";

    final Subjects subjects;
    final ClassLoader loader;
    /** The classes, beside the subjects, whose objects the kernel must have code for. */
    final Set<String> types = new TreeSet<>();
    /** The names of the classes to take from the JVM, since their files are not what it runs. */
    final Set<String> running = new TreeSet<>();

    private final UnfitKernel refusal;

    Request(Launch launch, UnfitKernel refusal) {
        this.subjects = Subjects.of(launch);
        this.loader = subjects.loader();
        this.refusal = refusal;
        for (Class<?> type : refusal.unlikeTheirFiles) {
            running.add(type.getName());
        }
        for (Role companion : List.of(Role.COMBINER, Role.FACTORY)) {
            if (launch.argument(companion) != null && subjects.form() == null) {
                types.add(word(launch.argument(companion).getClass()));
            }
        }
        if (refusal.unknownType != null) {
            types.add(word(refusal.unknownType));
            addTypes(refusal.likelyTypes);
            // Where one item's class is unknown, the others' often are too.
            addTypes(launch.items() == null ? List.of() : launch.items().classes());
        }
    }

    /** Whether the compiler can be given each class that the launch has named. */
    boolean isPossible() {
        for (Class<?> subject : subjects.classes()) {
            if (!isWithinReach(subject)) {
                return false;
            }
        }
        for (Class<?> type : refusal.unlikeTheirFiles) {
            // The compiler reads those from the JDK's image.
            if (LoadedClasses.isOfJdk(type)) {
                return false;
            }
        }
        return refusal.unknownType == null || isWithinReach(refusal.unknownType);
    }

    /** The part that says which kernel it is. */
    String kernel() {
        Set<String> lines = new TreeSet<>();
        for (Class<?> subject : subjects.classes()) {
            lines.add("subject" + SEPARATOR + word(subject) + "\n");
        }
        String form = subjects.form() == null
                ? ""
                : subjects.form().describe(type -> isWithinReach(type) ? word(type) : null);
        return subjects.operation().name() + "\n" + String.join("", lines) + form;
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

    private void addTypes(Collection<Class<?>> likely) {
        for (Class<?> type : likely) {
            if (type != null && isWithinReach(type)) {
                types.add(word(type));
            }
        }
    }

    private boolean isWithinReach(Class<?> type) {
        Class<?> holder = type.isArray() ? null : LoadedClasses.find(LambdaClasses.holderName(type), loader);
        return holder != null
                && holder.getClassLoader() == type.getClassLoader()
                && ClassResources.classFile(holder) != null;
    }

    private static String word(Class<?> type) {
        return LambdaClasses.isLambda(type)
                ? LambdaClasses.holderName(type) + SEPARATOR + String.join(SEPARATOR, LambdaClasses.constants(type))
                : type.getName();
    }
}
