package dev.sassafras.internal.link;

import dev.sassafras.DeviceException;
import dev.sassafras.internal.Launch;
import dev.sassafras.internal.host.ClassMap;
import dev.sassafras.internal.host.ClassResources;
import dev.sassafras.internal.host.LambdaClasses;
import dev.sassafras.internal.jni.Image;
import dev.sassafras.internal.jni.Operation;
import dev.sassafras.internal.jni.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicReferenceArray;

/** Finds the compiled kernel that serves a launch, in the image of the class that is the kernel or holds the lambda. */
public final class KernelFinder {
    private static final int OPERATIONS = Operation.values().length;
    private static final ClassMap<AtomicReferenceArray<LinkedKernel>> BY_SUBJECT = new ClassMap<>();
    private static final Map<ClassLoader, Map<String, OpenImage>> IMAGES = new WeakHashMap<>();

    private KernelFinder() {}

    public static LinkedKernel find(Launch launch) {
        Object first = launch.arguments()[0];
        LinkedKernel kernel = launch.operation() == Operation.RUN
                ? forJobs((Object[]) first)
                : forSubject(first.getClass(), launch.operation());
        kernel.requireCompanions(launch.arguments());
        return kernel;
    }

    private static LinkedKernel forJobs(Object[] jobs) {
        Class<?> first = jobs[0].getClass();
        for (Object job : jobs) {
            if (job.getClass() != first) {
                return forMixedJobs(jobs);
            }
        }
        return forSubject(first, Operation.RUN);
    }

    private static LinkedKernel forMixedJobs(Object[] jobs) {
        Set<Class<?>> classes = new LinkedHashSet<>();
        for (Object job : jobs) {
            classes.add(job.getClass());
        }
        StringJoiner names = new StringJoiner(", ");
        for (Class<?> subject : classes) {
            LinkedKernel own = forSubject(subject, Operation.RUN);
            if (servesAll(own, classes)) {
                return own;
            }
            String holder = own.compiled().mixedHolder();
            OpenImage mixed = holder == null ? null : open(subject, holder);
            for (int i = 0; mixed != null && i < mixed.kernels.length; i++) {
                if (mixed.image.entries().get(i).operation() == Operation.RUN
                        && servesAll(mixed.kernel(i, subject), classes)) {
                    return mixed.kernel(i, subject);
                }
            }
            names.add(subject.getName());
        }
        throw new DeviceException("No compiled kernel runs these classes together: " + names
                + ". Give them to one `sassafras compile`, or run each class's jobs in a list of their own");
    }

    private static boolean servesAll(LinkedKernel kernel, Set<Class<?>> classes) {
        for (Class<?> subject : classes) {
            if (!kernel.serves(subject)) {
                return false;
            }
        }
        return true;
    }

    private static LinkedKernel forSubject(Class<?> subject, Operation operation) {
        AtomicReferenceArray<LinkedKernel> kernels = BY_SUBJECT.get(subject);
        if (kernels == null) {
            kernels = BY_SUBJECT.putIfAbsent(subject, new AtomicReferenceArray<>(OPERATIONS));
        }
        LinkedKernel kernel = kernels.get(operation.ordinal());
        if (kernel == null) {
            kernel = search(subject, operation);
            kernels.set(operation.ordinal(), kernel);
        }
        return kernel;
    }

    private static LinkedKernel search(Class<?> subject, Operation operation) {
        boolean isLambda = LambdaClasses.isLambda(subject);
        String holder = isLambda ? LambdaClasses.holderName(subject) : subject.getName();
        String what = isLambda ? "a lambda in " + holder : holder;
        OpenImage open = open(subject, holder);
        if (open == null) {
            throw new DeviceException("There is no compiled kernel for " + what + ". Run `sassafras compile app.jar -o"
                    + " app-gpu.jar` and put its output on the class path, or use the device jvm");
        }
        List<Image.Entry> entries = open.image.entries();
        List<Type> subjects = new ArrayList<>();
        List<Integer> owners = new ArrayList<>();
        for (int i = 0; i < entries.size(); i++) {
            for (Type type : entries.get(i).subjects()) {
                if (entries.get(i).operation() == operation) {
                    subjects.add(type);
                    owners.add(i);
                }
            }
        }
        int best = Image.NONE;
        for (int match :
                isLambda ? LambdaClasses.match(subject, KernelTypes.lambdasAmong(subjects)) : named(subjects, holder)) {
            int owner = owners.get(match);
            if (best == Image.NONE
                    || entries.get(owner).subjects().size()
                            < entries.get(best).subjects().size()) {
                best = owner;
            }
        }
        if (best == Image.NONE) {
            throw new DeviceException("None of the compiled kernels of " + holder + " fits this "
                    + (isLambda ? "lambda" : "launch") + ", so they are probably stale. Run `sassafras compile` again");
        }
        return open.kernel(best, subject);
    }

    private static List<Integer> named(List<Type> types, String name) {
        List<Integer> indices = new ArrayList<>();
        for (int i = 0; i < types.size(); i++) {
            if (types.get(i) instanceof Type.NamedType type && type.name().equals(name)) {
                indices.add(i);
            }
        }
        return indices;
    }

    /** Returns null if the subject's loader has no image for the holder. */
    private static OpenImage open(Class<?> subject, String holder) {
        ClassLoader loader = ClassResources.loaderOf(subject);
        synchronized (IMAGES) {
            OpenImage open = IMAGES.getOrDefault(loader, Map.of()).get(holder);
            if (open != null) {
                return open;
            }
        }
        // The loader is the user's code, so it is called with no lock held.
        String resource = Image.resourceName(holder);
        byte[] bytes = ClassResources.beside(subject, resource);
        if (bytes == null) {
            return null;
        }
        OpenImage open;
        try {
            open = new OpenImage(Image.open(bytes));
        } catch (DeviceException e) {
            throw new DeviceException("Cannot use " + resource + ": " + e.getMessage(), e);
        }
        synchronized (IMAGES) {
            IMAGES.putIfAbsent(loader, new HashMap<>());
            IMAGES.get(loader).putIfAbsent(holder, open);
            return IMAGES.get(loader).get(holder);
        }
    }

    /** An image as one class loader sees it. */
    private static final class OpenImage {
        final Image image;
        final LinkedKernel[] kernels;

        OpenImage(Image image) {
            this.image = image;
            this.kernels = new LinkedKernel[image.entries().size()];
        }

        synchronized LinkedKernel kernel(int index, Class<?> subject) {
            if (kernels[index] == null) {
                kernels[index] = new LinkedKernel(image, index, image.kernel(index), ClassResources.loaderOf(subject));
            }
            return kernels[index];
        }
    }
}
