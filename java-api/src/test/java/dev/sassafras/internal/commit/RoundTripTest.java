package dev.sassafras.internal.commit;

import static dev.sassafras.internal.commit.Trip.get;
import static dev.sassafras.internal.commit.Trip.set;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sassafras.DeviceException;
import dev.sassafras.internal.host.Layout;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.jni.FieldUse;
import dev.sassafras.internal.jni.Image;
import dev.sassafras.internal.jni.Parameter;
import dev.sassafras.internal.jni.Slot;
import dev.sassafras.internal.walk.Walk;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The walk, the staging and the write-back, against descriptions that no compiler had a part in. */
class RoundTripTest {
    static class Node {
        int value;
        int other;
        Node next;
        Object payload;
    }

    static class Special extends Node {
        long extra;
    }

    record Pair(Object left, Object right) {}

    private final Description kernel = new Description();
    private final Node root = new Node();

    @Test
    void onlyWhatChangedIsStored() {
        kernel.field(Node.class, "value", "rw");
        kernel.field(Node.class, "other", "rw");
        kernel.field(Node.class, "next", "rw");
        kernel.field(Node.class, "payload", "w");
        Node unlinked = new Special();
        root.next = unlinked;
        unlinked.next = root;
        unlinked.payload = Thread.currentThread();
        try (Trip trip = new Trip(kernel, root)) {
            long second = get(trip.slot(0), Node.class, "next");
            assertEquals(trip.slot(0), get(second, Node.class, "next"));
            assertEquals(Abi.UNSENT, get(second, Node.class, "payload"));
            assertEquals(unlinked.hashCode(), Raw.getInt(null, second + Abi.HEADER_HASH));
            set(second, Node.class, "value", -5);
            set(trip.slot(0), Node.class, "next", 0);
            set(trip.slot(0), Node.class, "payload", second);
            unlinked.other = 99;
            trip.writeBack();
        }
        assertNull(root.next);
        assertSame(unlinked, root.payload);
        assertSame(Thread.currentThread(), unlinked.payload);
        assertEquals(List.of(-5, 99), List.of(unlinked.value, unlinked.other));
    }

    @ParameterizedTest
    @ValueSource(ints = {11, 1_000_003})
    void neighboursOfAChangedElementAreLeftAlone(int length) {
        kernel.field(Pair.class, "left", "r", kernel.arrayUse("w", Image.NONE));
        kernel.field(Pair.class, "right", "r", kernel.arrayUse("r", Image.NONE));
        byte[] written = new byte[length];
        try (Trip trip = new Trip(kernel, new Pair(written, new long[1 << 20]))) {
            Raw.putByte(null, get(trip.slot(0), Pair.class, "left") + Abi.ARRAY_DATA + length - 1, (byte) 7);
            written[length - 2] = 3;
            assertTrue(trip.writeBack() < length + 1000, "what is only read stays on the device");
        }
        assertEquals(List.of((byte) 3, (byte) 7), List.of(written[length - 2], written[length - 1]));
    }

    /** There are more rows than one thread places. */
    @ParameterizedTest
    @ValueSource(ints = {3, 130})
    void theRowsOfALargeCubeLieEvenlySpaced(int length) {
        int rows = kernel.arrayUse("r", kernel.arrayUse("r", Image.NONE));
        int[] left = {kernel.field(Pair.class, "left", "r", kernel.arrayUse("r", rows))};
        try (Trip trip = new Trip(kernel, new Pair(new double[170][100][length], null))) {
            long[] facts = trip.staged.evaluate(List.of(
                    new Parameter(0, left, false, Parameter.RowFact.CUBE_STRIDE),
                    new Parameter(0, left, false, Parameter.RowFact.PLANE_STRIDE),
                    new Parameter(0, left, false, Parameter.RowFact.STRIDE)));
            assertTrue(facts[0] >= length);
            assertArrayEquals(new long[] {facts[0], 100 * facts[0], 0}, facts);
        }
    }

    @Test
    void anArrayWithNoUseTakesOnlyItsHeader() {
        int left = kernel.field(Pair.class, "left", "r");
        int right = kernel.field(Pair.class, "right", "r");
        int value = kernel.field(Node.class, "value", "r");
        root.value = -1;
        try (Trip trip = new Trip(kernel, new Pair(new int[1 << 20], root))) {
            assertTrue(trip.bytesUploaded < 1000);
            List<Parameter> parameters = List.of(
                    new Parameter(0, new int[] {left}, true, Parameter.RowFact.NONE),
                    new Parameter(0, new int[] {right, value}, false, Parameter.RowFact.NONE),
                    new Parameter(0, new int[] {left, value}, false, Parameter.RowFact.NONE),
                    new Parameter(0, new int[] {right}, true, Parameter.RowFact.NONE));
            root.value = 2;
            assertArrayEquals(new long[] {1 << 20, 0xffff_ffffL, 0, 0}, trip.staged.evaluate(parameters));
        }
    }

    @Test
    void anArrayThatIsReachedInASecondWayGetsBothUses() {
        kernel.field(Node.class, "next", "r");
        kernel.field(Pair.class, "right", "r");
        kernel.field(Pair.class, "left", "r", kernel.arrayUse("r", kernel.arrayUse("r", Image.NONE)));
        kernel.field(Node.class, "payload", "r", kernel.arrayUse("r", kernel.arrayUse("w", Image.NONE)));
        int[][] rows = {{1}};
        root.next = new Node();
        root.next.payload = new int[][] {{1}};
        try (Trip trip = new Trip(kernel, new Pair(rows, root))) {
            assertTrue(trip.graph.hasSeparateArrays());
        }
        root.next.payload = rows;
        try (Trip trip = new Trip(kernel, new Pair(rows, root))) {
            assertFalse(trip.graph.hasSeparateArrays());
            long row = Raw.getLong(null, get(trip.slot(0), Pair.class, "left") + Abi.ARRAY_DATA);
            Raw.putInt(null, row + Abi.ARRAY_DATA, 8);
            trip.writeBack();
        }
        assertEquals(8, rows[0][0]);
    }

    @Test
    void newObjectsArriveWithTheirSharingAndHashesButNotTheirGarbage() {
        kernel.field(Node.class, "payload", "w");
        int pairType = kernel.makes(Pair.class);
        int arrayType = kernel.makes(Object[].class);
        try (Trip trip = new Trip(kernel, root)) {
            long pair = trip.make(pairType, Layout.of(Pair.class).bytes());
            trip.make(arrayType, 3 << 20);
            long array = trip.make(arrayType, Abi.ARRAY_DATA + 16);
            Raw.putInt(null, pair + Abi.HEADER_HASH, 12345);
            Raw.putInt(null, array + Abi.ARRAY_LENGTH, 2);
            Raw.putLong(null, array + Abi.ARRAY_DATA, pair);
            set(pair, Pair.class, "left", array);
            set(pair, Pair.class, "right", trip.slot(0));
            set(trip.slot(0), Node.class, "payload", pair);
            assertTrue(trip.writeBack() < 1 << 20);
        }
        Pair pair = (Pair) root.payload;
        assertSame(root, pair.right());
        assertSame(pair, ((Object[]) pair.left())[0]);
        assertEquals(12345, System.identityHashCode(pair));
    }

    @Test
    void aRefusedArrivalLeavesTheHostWhole() {
        kernel.field(Node.class, "value", "rw");
        kernel.field(Node.class, "next", "rw");
        try (Trip trip = new Trip(kernel, root)) {
            long clone = trip.make(0, Layout.of(Node.class).bytes());
            Raw.putInt(null, clone + Abi.HEADER_TYPE, Raw.getInt(null, trip.slot(0) + Abi.HEADER_TYPE));
            set(trip.slot(0), Node.class, "value", 1);
            set(trip.slot(0), Node.class, "next", clone);
            assertMentions(assertThrows(DeviceException.class, trip::writeBack), "it is a clone");
        }
        assertEquals(0, root.value);
        assertNull(root.next);
    }

    @Test
    void aClassOutsideAClosedTypeIsRefusedWithItsPath() {
        kernel.field(Node.class, "next", "r");
        kernel.field(Node.class, "payload", "r", kernel.arrayUse("r", Image.NONE));
        kernel.close(Node.class, Node.class);
        Node last = root;
        for (int i = 0; i < 100_000; i++) {
            last.next = new Node();
            last = last.next;
        }
        last.payload = new Node[] {root, new Special()};
        DeviceException refusal = refusal(root);
        assertMentions(
                refusal, " at kernel" + ".next".repeat(8) + ".(99986 more)" + ".next".repeat(6) + ".payload[1].");
        assertMentions(refusal, "@GpuKernel(types = " + Special.class.getCanonicalName() + ".class)");
    }

    @Test
    void aFieldThatTheJvmManagesIsRefusedOnlyIfItIsUsed() {
        kernel.field(Node.class, "payload", "r");
        root.payload = new WeakReference<>(root);
        try (Trip trip = new Trip(kernel, root)) {
            assertNotEquals(0, get(trip.slot(0), Node.class, "payload"));
        }
        kernel.field(Reference.class, "queue", "r");
        assertMentions(refusal(root), "WeakReference at kernel.payload cannot travel");
    }

    @Test
    void aFieldAtAnotherOffsetIsStale() {
        kernel.fields.add(new FieldUse(kernel.type(Node.class), "value", "I", 16, true, false, 0, Image.NONE));
        assertMentions(refusal(root), "is stale: the fields of " + Node.class.getName());
    }

    @Test
    void theClassTableEndsAtTheArrayTypesOfWhatIsPresent() {
        kernel.slots.add(new Slot.ClassTableSlot());
        kernel.field(Class.class, "id", "r");
        kernel.field(Class.class, "arrayId", "r");
        kernel.field(Class.class, "componentType", "r");
        try (Trip trip = new Trip(kernel, root)) {
            long id = Raw.getInt(null, trip.slot(0) + Abi.HEADER_TYPE);
            long nodeClass = classObject(trip, id);
            long arrayId = get(nodeClass, Class.class, "arrayId");
            long arrayClass = classObject(trip, arrayId);
            assertEquals(id, get(nodeClass, Class.class, "id"));
            assertEquals(nodeClass, get(arrayClass, Class.class, "componentType"));
            assertEquals(0, get(arrayClass, Class.class, "arrayId"));
        }
    }

    private static long classObject(Trip trip, long id) {
        long row = Raw.getLong(null, trip.staged.device + Abi.LAUNCH_TYPE_TABLE) + id * Abi.ROW_TESTS;
        return Raw.getLong(null, trip.slot(1) + Abi.ARRAY_DATA + 8L * Raw.getInt(null, row + Abi.ROW_CLASS));
    }

    private DeviceException refusal(Object argument) {
        return assertThrows(DeviceException.class, () -> Walk.from(Trip.launchOf(argument), kernel.plan()));
    }

    private static void assertMentions(DeviceException refusal, String text) {
        assertTrue(refusal.getMessage().contains(text), refusal.getMessage());
    }
}
