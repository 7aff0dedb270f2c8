package dev.sassafras.internal.commit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sassafras.internal.host.IdentityTable;
import dev.sassafras.internal.host.Scratch;
import dev.sassafras.internal.jni.CompiledKernel;
import dev.sassafras.internal.jni.Image;
import dev.sassafras.internal.jni.Traces;
import dev.sassafras.internal.types.TransferPlan;
import dev.sassafras.internal.types.TypeRow;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.RandomAccess;
import org.junit.jupiter.api.Test;

class TablesTest {
    /** The entry calls {@code walk}, which calls itself and has {@code step} inlined. */
    private static final Traces RECURSION = new Traces(
            List.of(
                    new Traces.Frame("A", "kernel", "A.java", 1, Image.NONE),
                    new Traces.Frame("A", "walk", "A.java", 2, Image.NONE),
                    new Traces.Frame("A", "walk", "A.java", 3, Image.NONE),
                    new Traces.Frame("B", "step", null, 4, 2)),
            List.of(new Traces.Site(0, 0), new Traces.Site(1, 1), new Traces.Site(3, 1)),
            List.of(new Traces.Callers(0, new int[0]), new Traces.Callers(1, new int[] {0, 1})));

    @Test
    void removingAnObjectLeavesEveryOtherToBeFound() {
        List<Object> present = new ArrayList<>();
        Random random = new Random(1);
        try (Scratch scratch = new Scratch();
                IdentityTable table = new IdentityTable(scratch, 0)) {
            for (int step = 0; step < 5000; step++) {
                // As full as the first cells get, so that runs are long and wrap around.
                while (present.size() < 39) {
                    present.add(new Object());
                    table.intern(present.get(present.size() - 1));
                }
                int place = random.nextInt(present.size());
                Collections.swap(present, place, present.size() - 1);
                Object removed = present.remove(present.size() - 1);
                assertEquals(place + 1, table.remove(removed));
                assertEquals(0, table.find(removed));
                for (int i = 0; i < present.size(); i++) {
                    assertEquals(i + 1, table.find(present.get(i)));
                }
            }
        }
    }

    @Test
    void identityKeepsEqualObjectsApartThroughGrowth() {
        List<String> equal = new ArrayList<>();
        try (Scratch scratch = new Scratch();
                IdentityTable table = new IdentityTable(scratch, 0)) {
            // Enough for some to share an identity hash.
            for (int i = 1; i <= 300_000; i++) {
                equal.add(new String("same"));
                assertEquals(i, table.intern(equal.get(i - 1)));
            }
            for (int i = 1; i <= equal.size(); i++) {
                assertEquals(i, table.intern(equal.get(i - 1)));
                assertSame(equal.get(i - 1), table.get(i));
            }
        }
    }

    @Test
    void supertypesAgreeWithTheJvm() {
        List<Class<?>> types = List.of(
                Object.class,
                int.class,
                int[].class,
                int[][].class,
                long[].class,
                Object[].class,
                Object[][].class,
                Cloneable.class,
                Cloneable[].class,
                Serializable[].class,
                List.class,
                List[].class,
                Iterable[][].class,
                ArrayList.class,
                ArrayList[].class,
                ArrayList[][].class,
                RandomAccess.class);
        for (Class<?> type : types) {
            for (Class<?> target : types) {
                assertEquals(
                        target.isAssignableFrom(type),
                        TypeRow.supertypes(type).contains(target),
                        type + " to " + target);
            }
        }
    }

    @Test
    void identityIsObservedOfExactClassesAndOfSubtypes() {
        Description kernel = new Description();
        kernel.observed.add(new CompiledKernel.ObservedType("java.lang.Object", true));
        kernel.observed.add(new CompiledKernel.ObservedType("java.util.List", false));
        kernel.observed.add(new CompiledKernel.ObservedType("[Ljava.lang.Number;", false));
        TransferPlan plan = kernel.plan();
        for (Class<?> type : List.of(Object.class, ArrayList.class, Number[].class, Long[].class)) {
            assertTrue(plan.of(type).isIdentityObserved, type.getName());
        }
        for (Class<?> type : List.of(String.class, Long.class, Object[].class, List[].class, long[].class)) {
            assertFalse(plan.of(type).isIdentityObserved, type.getName());
        }
    }

    @Test
    void aPathGivesInlinedFramesThenCallers() {
        List<Integer> lines = StackTraces.decode(RECURSION, 2, 0b011).stream()
                .map(StackTraceElement::getLineNumber)
                .toList();
        assertEquals(List.of(4, 3, 2, 2, 1), lines);
    }

    @Test
    void aFullPathLosesOnlyOuterFrames() {
        List<StackTraceElement> frames = StackTraces.decode(RECURSION, 2, -1);
        assertEquals(2 + Long.SIZE, frames.size());
        assertEquals("walk", frames.get(frames.size() - 1).getMethodName());
    }
}
