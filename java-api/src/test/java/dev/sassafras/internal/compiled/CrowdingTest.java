package dev.sassafras.internal.compiled;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class CrowdingTest {
    private static final int THREADS = 8000;

    /** Which of 20 launches run thin, if those take so many milliseconds and the others 100. */
    private static List<Integer> thinLaunches(int size, long thinMillis, long bytesAnIndex) {
        Crowding crowding = new Crowding();
        List<Integer> thin = new ArrayList<>();
        for (int launch = 0; launch < 20; launch++) {
            int width = crowding.width(size, THREADS);
            crowding.record(size, width, THREADS, (width < size ? thinMillis : 100) * 1_000_000, size * bytesAnIndex);
            if (width < size) {
                thin.add(launch);
            }
        }
        return thin;
    }

    @Test
    void theFasterWayIsKeptAndTheOtherRarelyTried() {
        assertEquals(List.of(1, 8), thinLaunches(50_000, 150, 10_000));
        assertEquals(
                List.of(1, 2, 3, 4, 5, 6, 7, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19),
                thinLaunches(50_000, 30, 10_000));
    }

    @Test
    void aLaunchWithFewIndicesOrObjectsIsLeftAlone() {
        assertEquals(List.of(), thinLaunches(3000, 30, 10_000));
        assertEquals(List.of(), thinLaunches(50_000, 30, 100));
    }
}
