package dev.sassafras.internal.link;

import dev.sassafras.internal.fused.Fused;
import dev.sassafras.internal.fused.Recipe;
import dev.sassafras.internal.fused.Stage;
import dev.sassafras.internal.host.DeclaredField;
import dev.sassafras.internal.host.LambdaClasses;
import dev.sassafras.internal.host.LoadedClasses;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.jni.CompiledKernel;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/**
 * The classes of a {@link Fused} kernel and of its parts, for which its code is compiled. {@code lowering/src/streams/
 * forms.rs} has the same rule for what a part is.
 *
 * @param parts one for each of the class's part fields, with null for a field that is null
 */
record Form(Class<?> type, List<Form> parts) {
    /** A form of more parts is compiled with one for each class, which bounds its code. */
    private static final int MOST_PARTS = 48;

    private static final AtomicInteger CLASSES = new AtomicInteger();

    private static final ClassValue<Layout> LAYOUTS = new ClassValue<>() {
        @Override
        protected Layout computeValue(Class<?> type) {
            List<DeclaredField> fields = new ArrayList<>();
            for (Class<?> owner = type; owner != null && hasParts(type); owner = owner.getSuperclass()) {
                fields.addAll(DeclaredField.of(owner, false));
            }
            fields.removeIf(field -> !Modifier.isFinal(field.modifiers()) || !isPartType(field.descriptor()));
            return new Layout(CLASSES.incrementAndGet(), List.copyOf(fields));
        }
    };

    /** The number stands for the class, and does not keep it alive. */
    private record Layout(Integer number, List<DeclaredField> fields) {}

    static Form of(Object object) {
        List<DeclaredField> fields = LAYOUTS.get(object.getClass()).fields;
        List<Form> parts = new ArrayList<>(fields.size());
        for (DeclaredField field : fields) {
            Object part = Raw.getReference(object, field.offset());
            parts.add(part == null ? null : of(part));
        }
        return new Form(object.getClass(), parts);
    }

    /** Equal for the objects that have equal forms. */
    static List<Object> keyOf(Object object, List<Object> key) {
        Layout layout = object == null ? null : LAYOUTS.get(object.getClass());
        key.add(layout == null ? null : layout.number);
        for (int i = 0; layout != null && i < layout.fields.size(); i++) {
            keyOf(Raw.getReference(object, layout.fields.get(i).offset()), key);
        }
        return key;
    }

    /** Adds the classes that are neither the JDK's nor ours. */
    void addProgramClasses(Set<Class<?>> classes) {
        if (!LoadedClasses.isOfJdk(type) && !isOurs(type)) {
            classes.add(type);
        }
        parts.stream().filter(Objects::nonNull).forEach(part -> part.addProgramClasses(classes));
    }

    boolean isServedBy(LinkedKernel kernel) {
        return !kernel.compiled().form().isEmpty() && fits(kernel, 0, new IdentityHashMap<>());
    }

    /**
     * The lines of a request. A part whose class the compiler cannot be given is left open.
     *
     * @param words gives the word for a class, or null for such a one
     */
    String describe(Function<Class<?>, String> words) {
        Map<Object, Integer> numbers = new HashMap<>();
        List<Class<?>> types = new ArrayList<>();
        List<Map<String, Set<Integer>>> fields = new ArrayList<>();
        number(size() > MOST_PARTS, words, numbers, types, fields);
        StringBuilder text = new StringBuilder();
        for (int part = 0; part < types.size(); part++) {
            text.append("part").append(Request.SEPARATOR).append(words.apply(types.get(part)));
            fields.get(part).forEach((name, targets) -> {
                if (!targets.contains(-1)) {
                    text.append("\nfield").append(Request.SEPARATOR).append(name);
                    targets.forEach(target -> text.append(Request.SEPARATOR).append(target));
                }
            });
            text.append('\n');
        }
        return text.toString();
    }

    /** Returns -1 for a part that is left open. */
    private int number(
            boolean byClass,
            Function<Class<?>, String> words,
            Map<Object, Integer> numbers,
            List<Class<?>> types,
            List<Map<String, Set<Integer>>> fields) {
        if (words.apply(type) == null) {
            return -1;
        }
        int number = numbers.computeIfAbsent(byClass ? type : this, key -> types.size());
        if (number == types.size()) {
            types.add(type);
            fields.add(new TreeMap<>());
        }
        for (int i = 0; i < parts.size(); i++) {
            String name = LAYOUTS.get(type).fields.get(i).name();
            Set<Integer> targets = fields.get(number).computeIfAbsent(name, key -> new TreeSet<>());
            // A field holds either null or parts. So a function's null leaves it open, in case its like have one there.
            if (parts.get(i) != null) {
                targets.add(parts.get(i).number(byClass, words, numbers, types, fields));
            } else if (!isOurs(type)) {
                targets.add(-1);
            }
        }
        return number;
    }

    private int size() {
        return 1 + parts.stream().filter(Objects::nonNull).mapToInt(Form::size).sum();
    }

    /** A compiled form may have cycles and choices, so what is known of each pair is remembered. */
    private boolean fits(LinkedKernel kernel, int number, Map<Form, Map<Integer, Boolean>> known) {
        CompiledKernel.Part compiled = kernel.compiled().form().get(number);
        if (kernel.types().indexOf(type) != compiled.type()) {
            return false;
        }
        Map<Integer, Boolean> answers = known.computeIfAbsent(this, form -> new HashMap<>());
        if (!answers.containsKey(number)) {
            answers.put(number, compiled.fields().stream().allMatch(field -> fits(kernel, field, known)));
        }
        return answers.get(number);
    }

    private boolean fits(LinkedKernel kernel, CompiledKernel.PartField field, Map<Form, Map<Integer, Boolean>> known) {
        List<DeclaredField> fields = LAYOUTS.get(type).fields;
        for (int i = 0; i < fields.size(); i++) {
            Form part = parts.get(i);
            if (fields.get(i).name().equals(field.name())) {
                return part == null
                        ? field.parts().length == 0
                        : Arrays.stream(field.parts()).anyMatch(number -> part.fits(kernel, number, known));
            }
        }
        return false;
    }

    private static boolean isOurs(Class<?> type) {
        return type.getPackageName().equals(Fused.class.getPackageName());
    }

    private static boolean hasParts(Class<?> type) {
        return isOurs(type)
                || LambdaClasses.isLambda(type)
                || LoadedClasses.isOfJdk(type) && Comparator.class.isAssignableFrom(type);
    }

    private static boolean isPartType(String descriptor) {
        return descriptor.startsWith("Ljava/util/function/")
                || descriptor.equals(Comparator.class.descriptorString())
                || descriptor.equals(Stage.class.descriptorString())
                || descriptor.equals(Recipe.class.descriptorString());
    }
}
