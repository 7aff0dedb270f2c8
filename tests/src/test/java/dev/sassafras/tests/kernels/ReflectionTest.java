package dev.sassafras.tests.kernels;

import static dev.sassafras.tests.Scenario.assertSameAsJava;
import static dev.sassafras.tests.Texts.assertMentions;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.sassafras.Device;
import dev.sassafras.DeviceException;
import dev.sassafras.tests.Kept;
import dev.sassafras.tests.OnCompiledDevices;
import dev.sassafras.tests.OnEveryDevice;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** Fields, methods and constructors that the host has looked up, used as libraries that bind objects use them. */
class ReflectionTest {
    private static class Base {
        long id = 7;
        String name = "base";

        long id() {
            return id;
        }

        private int secret() {
            return 1;
        }
    }

    private static final class Row extends Base {
        boolean flag;
        char letter;
        byte tiny;
        short small;
        int count;
        float weight;
        double price;
        String name;
        List<Part> parts;

        Row() {}

        Row(int count) {
            this.count = 100 / count;
        }

        Row(long id) {
            this.id = id;
        }

        @Override
        long id() {
            return -id;
        }

        private int secret() {
            return 2;
        }

        void set(int count) {
            this.count = 100 / count;
        }

        void set(double price) {
            this.price = price;
        }
    }

    /** No class literal names it. */
    private record Part(String name, int[] sizes) {}

    private static final class Guarded {
        static int shared;
        final int fixed = Integer.parseInt("1");
        int plain;

        String describe() {
            return String.valueOf(plain);
        }
    }

    private static <T extends AccessibleObject> T open(Callable<T> lookUp) {
        try {
            T member = lookUp.call();
            member.setAccessible(true);
            return member;
        } catch (Exception e) {
            throw new AssertionError(e);
        }
    }

    private static Field field(Class<?> owner, String name) {
        return open(() -> owner.getDeclaredField(name));
    }

    private static Method method(Class<?> owner, String name, Class<?>... parameters) {
        return open(() -> owner.getDeclaredMethod(name, parameters));
    }

    private static Object get(Field field, Object holder) {
        try {
            return field.get(holder);
        } catch (IllegalAccessException e) {
            return e;
        }
    }

    private static Object set(Field field, Object holder, Object value) {
        try {
            field.set(holder, value);
            return holder;
        } catch (IllegalAccessException e) {
            return e;
        }
    }

    private static Object call(Method method, Object receiver, Object... arguments) {
        try {
            return method.invoke(receiver, arguments);
        } catch (InvocationTargetException e) {
            return e.getCause().getMessage();
        } catch (IllegalAccessException e) {
            return e;
        }
    }

    private static Object make(Constructor<?> constructor, Object... arguments) {
        try {
            return constructor.newInstance(arguments);
        } catch (InvocationTargetException e) {
            return e.getCause().getMessage();
        } catch (ReflectiveOperationException e) {
            return e;
        }
    }

    @OnEveryDevice
    void fieldsOfEveryTypeAreCopiedBetweenTheHostsObjectsAndNewOnes(Device device) {
        Field[] fields = Stream.concat(
                        Stream.of("flag letter tiny small count weight price name parts".split(" "))
                                .map(name -> field(Row.class, name)),
                        Stream.of(field(Base.class, "id"), field(Base.class, "name")))
                .toArray(Field[]::new);
        Object[] values = {true, '\u20ac', (byte) -3, (short) -300, 70_000, 1.5f, -2.25, "row", null, 1L << 40, "hidden"
        };
        assertSameAsJava(device, on -> {
            List<Row> rows = Stream.generate(Row::new).limit(fields.length).toList();
            List<Object> copies = on.map(fields.length, i -> {
                set(fields[i], rows.get(i), values[i]);
                Row copy = new Row();
                for (Field field : fields) {
                    set(field, copy, get(field, rows.get(i)));
                }
                return List.of(copy, fields[i].getName(), fields[i].getType().getName());
            });
            return List.of(rows, copies);
        });
    }

    @OnEveryDevice
    void methodsAreChosenByTheirParametersAndTheirReceiver(Device device) {
        Method[] getters = {method(Base.class, "id"), method(Base.class, "secret"), method(Row.class, "secret")};
        Method[] setters = {method(Row.class, "set", int.class), method(Row.class, "set", double.class)};
        assertSameAsJava(
                device,
                on -> on.map(6, i -> {
                    Row row = new Row();
                    Object thrown = call(setters[0], row, i);
                    call(setters[1], row, i / 2.0);
                    return Arrays.asList(row, thrown, call(getters[i % 3], row), call(getters[i % 2], new Base()));
                }));
    }

    @OnEveryDevice
    void constructorsMakeTheClassesThatLiteralsNameAndThoseInTheirFields(Device device) {
        Constructor<?> byCount = open(() -> Row.class.getDeclaredConstructor(int.class));
        Constructor<?> byId = open(() -> Row.class.getDeclaredConstructor(long.class));
        Constructor<?> part = open(() -> new Part("", null).getClass().getDeclaredConstructors()[0]);
        assertSameAsJava(
                device,
                on -> on.map(4, i -> List.of(make(byCount, i), make(byId, (long) i), make(part, null, new int[i]))));
    }

    @OnEveryDevice
    void aFieldMayBeKeptOnTheDevice(Device device) {
        Field[] fields = {field(Row.class, "count")};
        assertSameAsJava(device, on -> {
            try (Kept kept = on.keep(fields)) {
                Object counts = on.map(3, i -> get(fields[0], new Row(i + 1)));
                kept.download(fields);
                return counts;
            }
        });
    }

    /** The tests are strict, so what would be handed back fails. */
    @OnCompiledDevices
    void whatTheJvmMayRefuseOrConvertIsLeftToIt(Device device) throws NoSuchFieldException {
        Field plain = field(Guarded.class, "plain");
        Field fixed = field(Guarded.class, "fixed");
        Field shared = field(Guarded.class, "shared");
        Field closed = Guarded.class.getDeclaredField("plain");
        Method describe = method(Guarded.class, "describe");
        Constructor<?> ofJdk = open(StringBuilder.class::getConstructor);
        int[] which = {0};
        Callable<Object> launch = () -> device.map(1, i -> switch (which[0]) {
            case 0 -> get(fixed, new Guarded());
            case 1 -> get(closed, new Guarded());
            case 2 -> get(plain, null);
            case 3 -> get(plain, new Row());
            case 4 -> get(shared, new Guarded());
            case 5 -> set(plain, new Guarded(), (short) 1);
            case 6 -> set(plain, new Guarded(), null);
            case 7 -> set(fixed, new Guarded(), 2);
            case 8 -> call(describe, new Guarded());
            case 9 -> call(describe, new Guarded(), 1);
            default -> make(ofJdk);
        });

        assertEquals(List.of(1), assertDoesNotThrow(launch::call));
        for (which[0] = 1; which[0] <= 10; which[0]++) {
            assertMentions(
                    assertThrows(DeviceException.class, launch::call, "case " + which[0])
                            .getMessage(),
                    "reflection");
        }
    }
}
