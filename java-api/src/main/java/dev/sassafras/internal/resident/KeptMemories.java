package dev.sassafras.internal.resident;

import dev.sassafras.internal.Residence;
import dev.sassafras.internal.host.NativeMemory;
import dev.sassafras.internal.host.Sessions;
import dev.sassafras.internal.host.View;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * The native memory that is kept, by the host's addresses, so that any view of it leads there. It is read until it is
 * dropped, so neither the collector nor an arena may free it before. The structure's lock guards this.
 */
public final class KeptMemories {
    private final NavigableMap<Long, Held> byAddress = new TreeMap<>();

    private record Held(NativeMemory memory, List<Object> views, Sessions sessions) {}

    /** Returns null if none of what a native view shows is kept, and throws if only a part is. */
    public NativeMemory holding(View view, Object host) {
        NativeMemory memory = overlapping(view);
        if (memory != null && (view.start() < memory.address || view.end() > memory.end())) {
            throw Residence.partlyKept(host);
        }
        return memory;
    }

    /** The views are all that make up the memory, and their sessions are open. */
    void add(NativeMemory memory, List<KeptView> views) {
        Held held = new Held(memory, new ArrayList<>(), new Sessions());
        byAddress.put(memory.address, held);
        for (KeptView view : views) {
            held.views.add(view.host);
            held.sessions.acquire(view.view.session());
        }
    }

    void remove(NativeMemory memory) {
        Held held = byAddress.remove(memory.address);
        if (held != null) {
            held.sessions.release();
        }
    }

    /** Returns null if none of what it shows is kept. */
    public NativeMemory overlapping(View view) {
        Map.Entry<Long, Held> last = byAddress.lowerEntry(view.end());
        return last != null && view.isNative() && last.getValue().memory.end() > view.start()
                ? last.getValue().memory
                : null;
    }
}
