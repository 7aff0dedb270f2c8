package dev.sassafras.internal.walk;

import dev.sassafras.internal.host.NativeMemory;
import dev.sassafras.internal.host.Sessions;
import dev.sassafras.internal.host.View;
import dev.sassafras.internal.resident.KeptHeap;
import dev.sassafras.internal.types.ArrayAccesses;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;

/**
 * The buffers and segments of a graph that are not kept, and the memory that they show. That has an entry too, to which no
 * edge leads: an array, or a {@link NativeMemory} for all views that overlap.
 */
public final class Views {
    private final HostGraph graph;
    private final List<Integer> entries = new ArrayList<>();

    /** By the entry of each view whose memory the kernel may use. */
    private final Map<Integer, Link> links = new LinkedHashMap<>();

    /** These two are by the memory's entry. */
    private final Map<Integer, List<Window>> windows = new HashMap<>();

    private final Map<Integer, NativeMemory> unkept = new HashMap<>();
    private final Sessions sessions = new Sessions();

    /** The memory is 0 if there is none to show. */
    public record Link(int memory, long start, Window window, int refusal) {
        private static final Link NONE = new Link(0, 0, new Window(0, 0, false, ArrayAccesses.NONE), Sessions.OPEN);
    }

    Views(HostGraph graph) {
        this.graph = graph;
    }

    void add(int entry) {
        entries.add(entry);
    }

    public List<Object> objects() {
        return entries.stream().map(graph::object).toList();
    }

    /** It takes any entry. */
    public Link link(int view) {
        return links.getOrDefault(view, Link.NONE);
    }

    /** It takes any entry. */
    public List<Window> onto(int memory) {
        return windows.isEmpty() ? List.of() : windows.getOrDefault(memory, List.of());
    }

    /**
     * Visits the memory, once the walk knows all the ways to each view. No arena can close until {@link #release}.
     *
     * @param heap null if nothing is kept
     */
    void visitMemory(Walk walk, KeptHeap heap) {
        Map<Integer, View> waiting = new LinkedHashMap<>();
        for (int entry : entries) {
            if (access(entry) == ArrayAccesses.NONE) {
                continue;
            }
            View view = View.of(graph.object(entry));
            int refusal = sessions.acquire(view.session());
            boolean isNative = refusal == Sessions.OPEN && view.isNative();
            Object memory = isNative && heap != null ? heap.memories.holding(view, graph.object(entry)) : view.array();
            if (isNative && memory == null) {
                waiting.put(entry, view);
            } else {
                link(walk, entry, view, view.bytes() == 0 ? null : memory, refusal);
            }
        }
        NavigableMap<Long, NativeMemory> stretches = NativeMemory.covering(List.copyOf(waiting.values()));
        waiting.forEach((entry, view) -> {
            NativeMemory memory = stretches.floorEntry(view.start()).getValue();
            link(walk, entry, view, memory, Sessions.OPEN);
            unkept.put(link(entry).memory, memory);
        });
    }

    /** Whether memory that is written is shown in ways that a variant for separate arrays does not allow for. */
    boolean areAliased() {
        for (Map.Entry<Integer, List<Window>> each : windows.entrySet()) {
            int memory = each.getKey();
            List<Window> all = graph.windows(memory);
            boolean isArrayToo = graph.kept(memory) != null
                    ? graph.object(memory).getClass().isArray()
                    : link(graph.parent(memory)).memory != memory;
            int access = graph.isKept(memory) ? graph.reach.accessTo(graph.kept(memory)) : graph.accessNumber(memory);
            if (graph.plan.accesses.get(access).written
                    && Window.areShifted(all, isArrayToo ? 0 : all.get(0).offset())) {
                return true;
            }
        }
        return false;
    }

    /** For a {@link Retrace}: the object for an entry that was first reached as a view's memory; else null. */
    Object memoryFor(int entry) {
        int parent = graph.parent(entry);
        if (links.isEmpty() || link(parent).memory != entry) {
            return null;
        }
        return unkept.containsKey(entry)
                ? unkept.get(entry)
                : View.of(graph.object(parent)).array();
    }

    /** For a {@link Retrace}, once all entries have their objects. It acquires their arenas. */
    boolean areAsBefore(KeptHeap heap) {
        if (links.isEmpty()) {
            return true;
        }
        for (Map.Entry<Integer, Link> each : links.entrySet()) {
            Link link = each.getValue();
            View view = View.of(graph.object(each.getKey()));
            Object memory = graph.object(link.memory);
            if (view.start() != link.start
                    || view.bytes() != link.window.bytes()
                    || view.array() != (memory instanceof NativeMemory ? null : memory)
                    || heap != null && unkept.containsKey(link.memory) && heap.memories.overlapping(view) != null
                    || sessions.acquire(view.session()) != link.refusal) {
                return false;
            }
        }
        return true;
    }

    public void release() {
        sessions.release();
    }

    private int access(int view) {
        return graph.plan.accesses.union(graph.accessNumber(view), graph.type(view).fields.memoryAccess);
    }

    private void link(Walk walk, int entry, View view, Object memory, int refusal) {
        Window window =
                new Window(memory == null ? 0 : view.offsetIn(memory), view.bytes(), view.isSegment(), access(entry));
        int target = walk.visit(memory, window.access(), entry);
        links.put(entry, new Link(target, view.start(), window, refusal));
        if (target != 0) {
            windows.computeIfAbsent(target, first -> new ArrayList<>()).add(window);
        }
    }
}
