package dev.sassafras.internal.jni;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sassafras.internal.host.ClassResources;
import dev.sassafras.internal.host.LoadedClasses;
import dev.sassafras.internal.jni.CompiledKernel.Dependency;
import dev.sassafras.internal.jni.CompiledKernel.MethodCode;
import java.lang.invoke.MethodType;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class ClassesTest {
    /** Some of them come from the shared archive, some have run, and some are loaded only now. */
    @Test
    void theJdksClassesRunAsTheirFilesSay() throws Exception {
        List<String> files;
        try (ModuleReader reader =
                ModuleFinder.ofSystem().find("java.base").orElseThrow().open()) {
            files = reader.list()
                    .filter(name ->
                            name.matches("java/(lang|util|math|time|text|util/(concurrent|stream))/[^/]*\\.class"))
                    .toList();
        }
        assertTrue(files.size() > 1000);
        for (String file : files) {
            Class<?> type = Class.forName(file.replace(".class", "").replace('/', '.'), false, null);
            Dependency everything = everythingOf(type);
            Fingerprints stored = Classes.fingerprints(ClassResources.classFile(type), everything);
            Fingerprints running = Classes.fingerprints(type, everything);
            assertEquals(stored.declarations(), running.declarations(), file);
            for (int i = 0; i < everything.methods().size(); i++) {
                assertEquals(
                        stored.methods().get(i).instructions(),
                        running.methods().get(i).instructions(),
                        file + " " + everything.members().get(i));
            }
        }
    }

    @Test
    void theJvmGivesAWholeClassFileAndRedefinesNothing() {
        int redefinitions = LoadedClasses.redefinitions(ClassesTest.class);
        Dependency everything = everythingOf(ClassesTest.class);
        Fingerprints stored = Classes.fingerprints(ClassResources.classFile(ClassesTest.class), everything);
        Fingerprints running = Classes.fingerprints(Classes.classFile(ClassesTest.class), everything);
        for (int i = 0; i < everything.methods().size(); i++) {
            assertEquals(
                    stored.methods().get(i).whole(), running.methods().get(i).whole());
        }
        assertNotEquals(stored.methods().get(0).whole(), stored.methods().get(1).whole());
        assertEquals(redefinitions, LoadedClasses.redefinitions(ClassesTest.class));
    }

    @Test
    void aTruncatedFileHasNoFingerprints() {
        assertNull(Classes.fingerprints(
                Arrays.copyOf(ClassResources.classFile(Math.class), 99), everythingOf(Math.class)));
    }

    private static Dependency everythingOf(Class<?> type) {
        List<String> members = new ArrayList<>();
        for (Method method : type.getDeclaredMethods()) {
            members.add(method.getName() + descriptor(method.getReturnType(), method.getParameterTypes()));
        }
        for (Constructor<?> constructor : type.getDeclaredConstructors()) {
            members.add("<init>" + descriptor(void.class, constructor.getParameterTypes()));
        }
        List<MethodCode> methods =
                members.stream().map(name -> new MethodCode(name, 0, 0)).toList();
        return new Dependency(type.getName(), members, 0, 0, methods, List.of());
    }

    private static String descriptor(Class<?> result, Class<?>[] parameters) {
        return MethodType.methodType(result, parameters).toMethodDescriptorString();
    }
}
