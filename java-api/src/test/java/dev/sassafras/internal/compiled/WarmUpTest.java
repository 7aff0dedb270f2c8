package dev.sassafras.internal.compiled;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sassafras.internal.link.KernelFinder;
import dev.sassafras.internal.walk.Walk;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class WarmUpTest {
    @Test
    void itFindsTheClassesOfALaunchAndNoEvents() throws ClassNotFoundException, IOException {
        List<String> linked = WarmUp.prepareAll();
        assertTrue(linked.containsAll(List.of(KernelFinder.class.getName(), Walk.class.getName())), linked::toString);
        assertTrue(linked.stream().noneMatch(name -> name.contains("Recorder")), linked::toString);
    }
}
