package dev.sassafras.internal.launch;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.ConcurrentModificationException;
import java.util.LinkedList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class ItemsTest {
    private static final List<String> WORDS = List.of("a", "b", "c");

    @Test
    void aPlainListIsCopiedOnlyOnDemandAndOnce() {
        for (List<String> list : List.of(WORDS, new ArrayList<>(WORDS), Arrays.asList("a", "b", "c"))) {
            Items items = Items.of(list);
            assertSame(list, items.list());
            assertArrayEquals(WORDS.toArray(), items.array());
            assertSame(Object[].class, items.array().getClass());
            assertSame(items.array(), items.array());
        }
    }

    @Test
    void aPlainListMustKeepItsSizeUntilThen() {
        List<String> list = new ArrayList<>(WORDS);
        Items items = Items.of(list);
        list.add("d");
        assertEquals(3, items.size());
        assertThrows(ConcurrentModificationException.class, items::array);
    }

    @Test
    void anyOtherListIsCopiedAtOnce() {
        List<List<String>> lists = List.of(
                new LinkedList<>(WORDS),
                new CopyOnWriteArrayList<>(WORDS),
                Collections.synchronizedList(new ArrayList<>(WORDS)),
                new ArrayList<>(WORDS) {});
        for (List<String> list : lists) {
            Items items = Items.of(list);
            list.clear();
            assertEquals(WORDS, items.list());
            assertArrayEquals(WORDS.toArray(), items.array());
        }
    }
}
