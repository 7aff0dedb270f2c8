package dev.sassafras.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class WeakIdentityMapTest {
    private final WeakIdentityMap<Object, Object> map = new WeakIdentityMap<>();

    @Test
    void equalKeysAreToldApartAndKeepTheirFirstValues() {
        List<Object> keys = new ArrayList<>();
        for (int i = 0; i < 1000; i++) {
            keys.add(new ArrayList<>());
            map.putIfAbsent(keys.get(i), i);
        }
        for (int i = 0; i < keys.size(); i++) {
            assertEquals(i, map.putIfAbsent(keys.get(i), -1));
        }
        assertNull(map.get(new ArrayList<>()));
    }

    @Test
    void theValuesOfDeadKeysGoAsOthersCome() {
        WeakReference<Object> value = new WeakReference<>(map.putIfAbsent(new Object(), new Object()));
        for (int i = 0; i < 100 && !value.refersTo(null); i++) {
            System.gc();
            map.putIfAbsent(new Object(), i);
        }
        assertTrue(value.refersTo(null));
    }
}
