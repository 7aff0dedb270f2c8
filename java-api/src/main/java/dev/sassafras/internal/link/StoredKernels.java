package dev.sassafras.internal.link;

import dev.sassafras.DeviceException;
import dev.sassafras.internal.WeakIdentityMap;
import dev.sassafras.internal.host.ClassResources;
import dev.sassafras.internal.host.LambdaClasses;
import dev.sassafras.internal.jni.Image;
import dev.sassafras.internal.jni.ImageContents;
import dev.sassafras.internal.jni.NativeLibrary;
import dev.sassafras.internal.jni.Operation;
import dev.sassafras.internal.jni.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

/** The kernels of an image that was compiled ahead of time, as one class loader sees them. */
final class StoredKernels {
    private static final WeakIdentityMap<ClassLoader, Map<String, StoredKernels>> BY_LOADER = new WeakIdentityMap<>();

    private final Image image;
    private final LinkedKernel[] kernels;

    private StoredKernels(byte[] bytes) {
        this.image = new Image(bytes);
        this.kernels = new LinkedKernel[image.entries().size()];
    }

    /** Looks in the image of the class that is the kernel or holds the lambda, and then in those that it names. */
    static LinkedKernel find(Subjects subjects) {
        if (subjects.form() != null) {
            return findFused(subjects);
        }
        StringJoiner names = new StringJoiner(", ");
        for (Class<?> subject : subjects.own()) {
            StoredKernels stored = open(subject, LambdaClasses.holderName(subject));
            if (stored == null) {
                throw new UnfitKernel("There is no compiled kernel for " + Subjects.describe(subject)
                        + (CompilerProcess.isAvailable()
                                ? ", and its loader gives no class file to compile, as for a proxy. Launch a lambda that calls it, or use the device jvm"
                                : ". Run `sassafras compile app.jar -o app-gpu.jar` and put its output on the class path, or put"
                                        + " sassafras.jar there to compile at launch, or use the device jvm"));
            }
            LinkedKernel kernel = stored.serving(subjects, subject, true);
            if (kernel != null) {
                return kernel;
            }
            names.add(subject.getName());
        }
        if (subjects.classes().size() > 1) {
            throw new UnfitKernel("No compiled kernel runs these classes together: " + names
                    + ". Give them to one `sassafras compile`, or run each class's jobs in a list of their own");
        }
        throw new UnfitKernel("None of the compiled kernels of " + LambdaClasses.holderName(subjects.first())
                + " fits this " + (LambdaClasses.isLambda(subjects.first()) ? "lambda" : "launch")
                + ", so they are probably stale. Run `sassafras compile` again");
    }

    /** The image of the class that ends a pipeline has its kernels, those that fit the fewest forms first. */
    private static LinkedKernel findFused(Subjects subjects) {
        String holder = LambdaClasses.holderName(subjects.first());
        StoredKernels stored = open(subjects.first(), holder);
        if (stored != null) {
            Collection<Integer> listing = stored.listing(subjects.form().type(), subjects.operation());
            for (int index : new TreeSet<>(listing)) {
                LinkedKernel kernel = stored.kernel(index, subjects.first());
                if (subjects.areServedBy(kernel)) {
                    return kernel;
                }
            }
        }
        throw new UnfitKernel("There is no compiled kernel for a pipeline or a sort in " + holder
                + (CompilerProcess.isAvailable()
                        ? ", and a loader gives no class file for it or for one of its functions. Use the device jvm"
                        : ". Give that class and those that build the pipeline to one `sassafras compile`, or put"
                                + " sassafras.jar on the class path to compile at launch, or use the device jvm"));
    }

    /** A class's own kernel comes before the mixed one that it names. Returns null if neither serves them all. */
    private LinkedKernel serving(Subjects subjects, Class<?> subject, boolean triesMixed) {
        Collection<Integer> listing = listing(subject, subjects.operation());
        for (int index : listing) {
            if (subjects.classes().size() == 1 || subjects.areServedBy(kernel(index, subject))) {
                return kernel(index, subject);
            }
        }
        for (int index : triesMixed ? listing : List.<Integer>of()) {
            String holder = kernel(index, subject).compiled().mixedHolder();
            StoredKernels mixed = holder == null ? null : open(subject, holder);
            LinkedKernel kernel = mixed == null ? null : mixed.serving(subjects, subject, false);
            if (kernel != null) {
                return kernel;
            }
        }
        return null;
    }

    /** The indices of the kernels that have the class among their subjects, those with the fewest first. */
    private Collection<Integer> listing(Class<?> subject, Operation operation) {
        List<Type> types = new ArrayList<>();
        List<Integer> owners = new ArrayList<>();
        for (int index = 0; index < kernels.length; index++) {
            ImageContents.Entry entry = image.entries().get(index);
            if (entry.operation() == operation) {
                types.addAll(entry.subjects());
                owners.addAll(Collections.nCopies(entry.subjects().size(), index));
            }
        }
        Map<Long, Integer> ranked = new TreeMap<>();
        for (int match : KernelTypes.describing(subject, types)) {
            int owner = owners.get(match);
            ranked.put((long) Collections.frequency(owners, owner) * kernels.length + owner, owner);
        }
        return ranked.values();
    }

    private synchronized LinkedKernel kernel(int index, Class<?> subject) {
        if (kernels[index] == null) {
            kernels[index] = new LinkedKernel(image, index, image.kernel(index), ClassResources.loaderOf(subject));
        }
        return kernels[index];
    }

    /** Returns null if the subject's loader has no image for the holder. The loader is called with no lock held. */
    private static StoredKernels open(Class<?> subject, String holder) {
        Map<String, StoredKernels> known =
                BY_LOADER.putIfAbsent(ClassResources.loaderOf(subject), new ConcurrentHashMap<>());
        StoredKernels read = known.containsKey(holder) ? null : read(subject, holder);
        if (read != null) {
            known.putIfAbsent(holder, read);
        }
        return known.get(holder);
    }

    private static StoredKernels read(Class<?> subject, String holder) {
        String resource = NativeLibrary.load().resourceName(holder);
        byte[] bytes = ClassResources.beside(subject, resource);
        try {
            return bytes == null ? null : new StoredKernels(bytes);
        } catch (DeviceException unusable) {
            // The jar may not be the user's to change, so a new image can lie anywhere on the class path.
            for (String name : List.of(resource, NativeLibrary.load().migratedResourceName(holder))) {
                for (byte[] copy : ClassResources.everyCopy(ClassResources.loaderOf(subject), name)) {
                    try {
                        return new StoredKernels(copy);
                    } catch (DeviceException unusableToo) {
                        continue;
                    }
                }
            }
            throw new UnfitKernel("Cannot use " + resource + ": " + unusable.getMessage());
        }
    }
}
