package dev.sassafras.internal.host;

import dev.sassafras.DeviceException;
import dev.sassafras.internal.Throwables;
import dev.sassafras.internal.jni.Classes;
import dev.sassafras.internal.jni.Lambda;
import java.lang.invoke.LambdaConversionException;
import java.lang.invoke.LambdaMetafactory;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleInfo;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Goes between the image's descriptions of lambdas and their hidden classes.
 *
 * <p>A description becomes a class through the JDK's own factory. A class fits a description if the factory makes one
 * with the same constant pool from it. Looking for the target method in the pool would not be enough: {@code
 * Integer.valueOf} is there both when it is the target and when it boxes the target's result.
 */
public final class LambdaClasses {
    private static final String NAME_MARK = "$$Lambda";

    /** The holder keeps its lambdas alive. The values are all of the JDK's types, so they pin no loader of ours. */
    private static final ClassValue<Map<String, Class<?>>> MADE = new ClassValue<>() {
        @Override
        protected Map<String, Class<?>> computeValue(Class<?> holder) {
            return new ConcurrentHashMap<>();
        }
    };

    private LambdaClasses() {}

    public static boolean isLambda(Class<?> type) {
        return type.isHidden() && type.isSynthetic() && type.getName().contains(NAME_MARK);
    }

    /** The name of the class in whose code a lambda stands; for any other class, its own. */
    public static String holderName(Class<?> type) {
        String name = type.getName();
        return isLambda(type) ? name.substring(0, name.lastIndexOf(NAME_MARK)) : name;
    }

    /** The texts in the constant pool of a lambda's class, but for its own name. They are the same in every run. */
    public static List<String> constants(Class<?> lambdaClass) {
        String ownName = holderName(lambdaClass).replace('.', '/').concat(NAME_MARK);
        List<String> texts = new ArrayList<>();
        for (String text : Classes.constants(lambdaClass)) {
            if (!text.contains(ownName)) {
                texts.add(text);
            }
        }
        return texts;
    }

    /**
     * Finds the descriptions that a lambda's class fits. Any of them will do, since they behave alike.
     *
     * @param candidates may hold nulls, which never fit
     * @return indices of candidates; none if those that fit would behave differently
     */
    public static List<Integer> match(Class<?> lambdaClass, List<Lambda> candidates) {
        String holder = holderName(lambdaClass);
        List<String> pool = constants(lambdaClass);
        List<Integer> fitting = new ArrayList<>();
        for (int i = 0; i < candidates.size(); i++) {
            Lambda lambda = candidates.get(i);
            if (lambda == null
                    || !lambda.holder().equals(holder)
                    || !pool.contains(lambda.targetName())
                    || !pool.contains(lambda.targetDescriptor())) {
                continue;
            }
            Class<?> twin = classFor(lambda, lambdaClass.getClassLoader());
            if (twin != null && constants(twin).equals(pool)) {
                // A pool says which classes are cast to, but not which argument is cast to which.
                if (!fitting.isEmpty() && !casts(candidates.get(fitting.get(0))).equals(casts(lambda))) {
                    return List.of();
                }
                fitting.add(i);
            }
        }
        return fitting;
    }

    /** Returns a working class for a description, the same each time; or null if something that it names is absent. */
    public static Class<?> classFor(Lambda lambda, ClassLoader loader) {
        try {
            Class<?> holder = Class.forName(lambda.holder(), false, loader);
            Map<String, Class<?>> made = MADE.get(holder);
            String key = key(lambda);
            if (!made.containsKey(key)) {
                made.putIfAbsent(key, make(lambda, holder));
            }
            return made.get(key);
        } catch (ReflectiveOperationException | LambdaConversionException | TypeNotPresentException | LinkageError e) {
            return null;
        }
    }

    private static String key(Lambda lambda) {
        return String.join(
                ".",
                lambda.factory(),
                lambda.methodName(),
                lambda.erasedDescriptor(),
                lambda.instantiatedDescriptor(),
                lambda.targetName(),
                lambda.targetDescriptor(),
                Integer.toString(lambda.targetKind()),
                Boolean.toString(lambda.serializable()),
                lambda.targetOwner(),
                lambda.markerInterfaces().toString(),
                lambda.bridgeDescriptors().toString());
    }

    private static String casts(Lambda lambda) {
        String descriptor = lambda.instantiatedDescriptor();
        return descriptor.substring(0, descriptor.lastIndexOf(')'));
    }

    private static Class<?> make(Lambda lambda, Class<?> holder)
            throws ReflectiveOperationException, LambdaConversionException {
        ClassLoader loader = ClassResources.loaderOf(holder);
        MethodHandles.Lookup lookup = Internals.LOOKUP.in(holder);
        List<Object> arguments = new ArrayList<>();
        arguments.add(MethodType.fromMethodDescriptorString(lambda.erasedDescriptor(), loader));
        arguments.add(target(lambda, lookup, loader));
        arguments.add(MethodType.fromMethodDescriptorString(lambda.instantiatedDescriptor(), loader));
        int serializable = lambda.serializable() ? LambdaMetafactory.FLAG_SERIALIZABLE : 0;
        arguments.add(serializable | LambdaMetafactory.FLAG_MARKERS | LambdaMetafactory.FLAG_BRIDGES);
        arguments.add(lambda.markerInterfaces().size());
        for (String marker : lambda.markerInterfaces()) {
            arguments.add(Class.forName(marker, false, loader));
        }
        arguments.add(lambda.bridgeDescriptors().size());
        for (String bridge : lambda.bridgeDescriptors()) {
            arguments.add(MethodType.fromMethodDescriptorString(bridge, loader));
        }
        MethodType factory = MethodType.fromMethodDescriptorString(lambda.factory(), loader);
        return classMadeBy(LambdaMetafactory.altMetafactory(lookup, lambda.methodName(), factory, arguments.toArray())
                .getTarget());
    }

    private static MethodHandle target(Lambda lambda, MethodHandles.Lookup lookup, ClassLoader loader)
            throws ReflectiveOperationException {
        Class<?> owner = Class.forName(lambda.targetOwner(), false, loader);
        String name = lambda.targetName();
        MethodType type = MethodType.fromMethodDescriptorString(lambda.targetDescriptor(), loader);
        return switch (lambda.targetKind()) {
            case MethodHandleInfo.REF_invokeStatic -> lookup.findStatic(owner, name, type);
            case MethodHandleInfo.REF_invokeVirtual, MethodHandleInfo.REF_invokeInterface ->
                lookup.findVirtual(owner, name, type);
            case MethodHandleInfo.REF_invokeSpecial -> lookup.findSpecial(owner, name, type, lookup.lookupClass());
            case MethodHandleInfo.REF_newInvokeSpecial -> lookup.findConstructor(owner, type);
            default -> throw new DeviceException("A lambda in " + lambda.holder() + " has a field as its target");
        };
    }

    private static Class<?> classMadeBy(MethodHandle factory) {
        List<Object> zeros = new ArrayList<>();
        for (Class<?> capture : factory.type().parameterList()) {
            zeros.add(Array.get(Array.newInstance(capture, 1), 0));
        }
        try {
            return factory.invokeWithArguments(zeros).getClass();
        } catch (Throwable e) {
            throw Throwables.rethrow(e);
        }
    }
}
