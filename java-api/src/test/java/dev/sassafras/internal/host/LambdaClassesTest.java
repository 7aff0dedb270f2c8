package dev.sassafras.internal.host;

import static java.lang.invoke.MethodHandleInfo.REF_invokeStatic;
import static java.lang.invoke.MethodHandleInfo.REF_invokeVirtual;
import static java.lang.invoke.MethodHandleInfo.REF_newInvokeSpecial;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import dev.sassafras.internal.jni.Lambda;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class LambdaClassesTest {
    private static final String HERE = LambdaClassesTest.class.getName();
    private static final String OBJECT = "Ljava/lang/Object;";
    private static final String INTEGER = "Ljava/lang/Integer;";
    private static final String STRING = "Ljava/lang/String;";

    @Test
    void aTargetIsToldFromTheBoxingOfAnother() {
        List<Lambda> candidates = List.of(
                intFunction("java.lang.Integer", "valueOf", "(I)" + INTEGER),
                intFunction("java.lang.Math", "abs", "(I)I"));
        IntFunction<Integer> box = Integer::valueOf;
        IntFunction<Integer> abs = Math::abs;
        IntFunction<Integer> other = Math::negateExact;
        assertEquals(List.of(0), LambdaClasses.match(box.getClass(), candidates));
        assertEquals(List.of(1), LambdaClasses.match(abs.getClass(), candidates));
        assertEquals(List.of(), LambdaClasses.match(other.getClass(), candidates));
    }

    @Test
    void aConstructorIsToldFromTheLambdasOwn() {
        List<Lambda> candidates =
                List.of(supplier("", OBJECT, REF_newInvokeSpecial, "java.lang.Object", "<init>", "()V"));
        Supplier<Object> plain = Object::new;
        Supplier<Object> builder = StringBuilder::new;
        assertEquals(List.of(0), LambdaClasses.match(plain.getClass(), candidates));
        assertEquals(List.of(), LambdaClasses.match(builder.getClass(), candidates));
    }

    @Test
    void castsTellReferencesToOneMethodApart() {
        List<Lambda> candidates = List.of(
                objects("Function", OBJECT, STRING, "toString", STRING),
                objects("Function", OBJECT, INTEGER, "toString", STRING));
        Function<Integer, String> ofInteger = Objects::toString;
        Function<Long, String> ofLong = Objects::toString;
        assertEquals(List.of(1), LambdaClasses.match(ofInteger.getClass(), candidates));
        assertEquals(List.of(), LambdaClasses.match(ofLong.getClass(), candidates));
    }

    @Test
    void itNeverGuessesWhichArgumentIsCast() {
        List<Lambda> candidates = List.of(
                objects("BiFunction", OBJECT + OBJECT, STRING + OBJECT, "equals", "Z"),
                objects("BiFunction", OBJECT + OBJECT, OBJECT + STRING, "equals", "Z"));
        BiFunction<String, Object, Object> equal = Objects::equals;
        assertEquals(List.of(0), LambdaClasses.match(equal.getClass(), candidates.subList(0, 1)));
        assertEquals(List.of(), LambdaClasses.match(equal.getClass(), candidates));
    }

    @Test
    void itMatchesASerializableLambdaOfTheJdk() {
        String comparator = "Ljava/util/Comparator;";
        String key = "Ljava/util/function/ToIntFunction;";
        String target = List.of(Comparator.class.getDeclaredMethods()).stream()
                .map(method -> method.getName())
                .filter(name -> name.startsWith("lambda$comparingInt$"))
                .findFirst()
                .orElseThrow();
        String compare = "(" + OBJECT + OBJECT + ")I";
        Lambda described = new Lambda(
                "java.util.Comparator",
                "(" + key + ")" + comparator,
                "compare",
                compare,
                compare,
                REF_invokeStatic,
                "java.util.Comparator",
                target,
                "(" + key + OBJECT + OBJECT + ")I",
                true,
                List.of(),
                List.of());
        assertEquals(
                List.of(0),
                LambdaClasses.match(Comparator.comparingInt(String::length).getClass(), List.of(described)));
    }

    @Test
    void aDescriptionBecomesAWorkingClass() {
        Lambda trim = supplier(STRING, STRING, REF_invokeVirtual, "java.lang.String", "trim", "()" + STRING);
        Class<?> type = LambdaClasses.classFor(trim, getClass().getClassLoader());
        Object made = Raw.allocateInstance(type);
        Raw.putReference(made, Layout.of(type).find("arg$1", STRING).hostOffset(), " x ");
        assertEquals("x", ((Supplier<?>) made).get());
        assertEquals(List.of(0), LambdaClasses.match(type, List.of(trim)));
    }

    @Test
    void aDescriptionThatNamesAnAbsentClassHasNoClass() {
        assertNull(LambdaClasses.classFor(
                intFunction("com.example.Absent", "get", "(I)I"), getClass().getClassLoader()));
    }

    private static Lambda intFunction(String owner, String name, String descriptor) {
        return new Lambda(
                HERE,
                "()Ljava/util/function/IntFunction;",
                "apply",
                "(I)" + OBJECT,
                "(I)" + INTEGER,
                REF_invokeStatic,
                owner,
                name,
                descriptor,
                false,
                List.of(),
                List.of());
    }

    private static Lambda supplier(
            String captures, String result, int kind, String owner, String name, String descriptor) {
        return new Lambda(
                HERE,
                "(" + captures + ")Ljava/util/function/Supplier;",
                "get",
                "()" + OBJECT,
                "()" + result,
                kind,
                owner,
                name,
                descriptor,
                false,
                List.of(),
                List.of());
    }

    private static Lambda objects(String function, String erased, String instantiated, String name, String result) {
        return new Lambda(
                HERE,
                "()Ljava/util/function/" + function + ";",
                "apply",
                "(" + erased + ")" + OBJECT,
                "(" + instantiated + ")" + OBJECT,
                REF_invokeStatic,
                "java.util.Objects",
                name,
                "(" + erased + ")" + result,
                false,
                List.of(),
                List.of());
    }
}
