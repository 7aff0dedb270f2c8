package dev.sassafras.internal.link;

import dev.sassafras.DeviceException;
import dev.sassafras.internal.host.ClassResources;
import dev.sassafras.internal.host.LambdaClasses;
import dev.sassafras.internal.jni.Image;
import dev.sassafras.internal.jni.ImageContents;
import dev.sassafras.internal.jni.NativeLibrary;
import dev.sassafras.internal.jni.Operation;
import dev.sassafras.internal.jni.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.WeakHashMap;

/** Finds a kernel that was compiled ahead of time, in the image of the class that is the kernel or holds the lambda. */
final class StoredKernels {
    private static final Map<ClassLoader, Map<String, OpenImage>> IMAGES = new WeakHashMap<>();

    private StoredKernels() {}

    static LinkedKernel find(Subjects subjects) {
        if (subjects.classes().size() == 1) {
            return forOne(subjects.first(), subjects.operation());
        }
        StringJoiner names = new StringJoiner(", ");
        for (Class<?> subject : subjects.own()) {
            LinkedKernel kernel = forAll(subjects, subject, require(subject), true);
            if (kernel != null) {
                return kernel;
            }
            names.add(subject.getName());
        }
        throw new UnfitKernel("No compiled kernel runs these classes together: " + names
                + ". Give them to one `sassafras compile`, or run each class's jobs in a list of their own");
    }

    /** A class's own kernel comes before the mixed one that it names. Returns null if neither serves them all. */
    private static LinkedKernel forAll(Subjects subjects, Class<?> subject, OpenImage open, boolean triesMixed) {
        for (int i = 0; open != null && i < open.kernels.length; i++) {
            if (open.image.entries().get(i).operation() != subjects.operation()) {
                continue;
            }
            LinkedKernel kernel = open.kernel(i, subject);
            if (subjects.areServedBy(kernel)) {
                return kernel;
            }
        }
        for (int i = 0; triesMixed && i < open.kernels.length; i++) {
            boolean isAlike = open.image.entries().get(i).operation() == subjects.operation();
            String holder = isAlike ? open.kernel(i, subject).compiled().mixedHolder() : null;
            LinkedKernel mixed = holder == null ? null : forAll(subjects, subject, open(subject, holder), false);
            if (mixed != null) {
                return mixed;
            }
        }
        return null;
    }

    private static OpenImage require(Class<?> subject) {
        OpenImage open = open(subject, Subjects.holderName(subject));
        if (open == null) {
            throw new UnfitKernel("There is no compiled kernel for " + Subjects.describe(subject)
                    + ". Run `sassafras compile app.jar -o app-gpu.jar` and put its output on the class path, or put"
                    + " sassafras.jar there to compile at launch, or use the device jvm");
        }
        return open;
    }

    private static LinkedKernel forOne(Class<?> subject, Operation operation) {
        boolean isLambda = LambdaClasses.isLambda(subject);
        String holder = Subjects.holderName(subject);
        OpenImage open = require(subject);
        List<ImageContents.Entry> entries = open.image.entries();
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
            throw new UnfitKernel("None of the compiled kernels of " + holder + " fits this "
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
        String resource = NativeLibrary.load().resourceName(holder);
        byte[] bytes = ClassResources.beside(subject, resource);
        if (bytes == null) {
            return null;
        }
        OpenImage open;
        try {
            open = new OpenImage(new Image(bytes));
        } catch (DeviceException e) {
            open = openReplacement(loader, holder);
            if (open == null) {
                throw new UnfitKernel("Cannot use " + resource + ": " + e.getMessage());
            }
        }
        synchronized (IMAGES) {
            IMAGES.putIfAbsent(loader, new HashMap<>());
            IMAGES.get(loader).putIfAbsent(holder, open);
            return IMAGES.get(loader).get(holder);
        }
    }

    /** A jar with an outdated image may not be the user's to change, so a new one can lie anywhere on the class path. */
    private static OpenImage openReplacement(ClassLoader loader, String holder) {
        for (String resource : List.of(
                NativeLibrary.load().resourceName(holder), NativeLibrary.load().migratedResourceName(holder))) {
            for (byte[] bytes : ClassResources.everyCopy(loader, resource)) {
                try {
                    return new OpenImage(new Image(bytes));
                } catch (DeviceException unusableToo) {
                    continue;
                }
            }
        }
        return null;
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
