package dev.sassafras.internal.host;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.util.List;
import org.junit.jupiter.api.Test;

class HostClassesTest {
    static class Base {
        static long unrelated;
        byte z;
        Object b;
        long a;
        int i;
    }

    static class Derived extends Base {
        boolean flag;
        char letter;
    }

    static class Library {}

    public static class Optional {
        static long counter = 1L << 40;
        Library absent;
        int present = 7;

        public Optional() {}
    }

    /** Defines its own {@link Optional}, and cannot find {@link Library}. */
    private static final class Isolated extends ClassLoader {
        private final byte[] classFile = ClassResources.classFile(Optional.class);

        Isolated() {
            super(null);
        }

        Class<?> define() {
            return defineClass(Optional.class.getName(), classFile, 0, classFile.length);
        }

        @Override
        public InputStream getResourceAsStream(String name) {
            return new ByteArrayInputStream(classFile);
        }
    }

    @Test
    void fieldsLieWidestFirstThenByNameAndSubclassesFollowClosely() {
        assertEquals(List.of("a@16", "b@24", "i@32", "z@36"), offsets(Base.class));
        assertEquals(List.of("letter@38", "flag@40"), offsets(Derived.class));
        assertEquals(48, Layout.of(Derived.class).bytes());
    }

    @Test
    void aFieldOfAnAbsentTypeDoesNotHideTheOthers() throws ReflectiveOperationException {
        Class<?> type = new Isolated().define();
        assertThrows(NoClassDefFoundError.class, type::getDeclaredFields);
        assertEquals(List.of("absent@16", "present@24"), offsets(type));
        Object instance = type.getConstructor().newInstance();
        assertEquals(
                7, Raw.getInt(instance, Layout.of(type).find("present", "I").hostOffset()));
        assertEquals(
                1L << 40, Raw.getLong(type, DeclaredField.of(type, true).get(0).offset()));
    }

    @Test
    void theCacheOfLayoutsLetsALoaderGo() {
        Isolated loader = new Isolated();
        WeakReference<ClassLoader> watched = new WeakReference<>(loader);
        Layout.of(loader.define());
        loader = null;
        System.gc();
        assertNull(watched.get());
    }

    @Test
    void anInstalledHashSurvivesLockingAndCollection() {
        int[] fresh = new int[3];
        assertTrue(IdentityHashes.install(fresh, 0x4321_0fed));
        synchronized (fresh) {
            System.gc();
        }
        assertEquals(0x4321_0fed, System.identityHashCode(fresh));
        assertEquals(3, fresh.length);
        assertFalse(IdentityHashes.install(fresh, 5));
    }

    private static List<String> offsets(Class<?> type) {
        return Layout.of(type).members().stream()
                .map(member -> member.name() + "@" + member.deviceOffset())
                .toList();
    }
}
