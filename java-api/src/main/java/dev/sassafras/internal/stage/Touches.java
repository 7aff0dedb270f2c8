package dev.sassafras.internal.stage;

import dev.sassafras.internal.footprint.Elements;
import dev.sassafras.internal.footprint.IndexSpace;
import dev.sassafras.internal.footprint.Span;
import dev.sassafras.internal.host.HostArrays;
import dev.sassafras.internal.host.NativeMemory;
import dev.sassafras.internal.jni.CompiledKernel;
import dev.sassafras.internal.jni.Footprint;
import dev.sassafras.internal.jni.Parameter;
import dev.sassafras.internal.launch.Launch;
import dev.sassafras.internal.link.LinkedKernel;
import dev.sassafras.internal.types.ArrayAccesses;
import dev.sassafras.internal.types.TransferPlan;
import dev.sassafras.internal.walk.HostGraph;
import dev.sassafras.internal.walk.Window;
import java.util.List;

/** Matches the arrays of a kernel's footprint with those of a launch's graph. */
public final class Touches {
    public final IndexSpace space;

    private final StagedGraph staged;
    private final CompiledKernel kernel;
    private final long[] parameters;

    public Touches(StagedGraph staged, Launch launch) {
        this.staged = staged;
        this.kernel = staged.graph.plan.kernel.compiled();
        this.parameters = staged.evaluate(kernel.footprint().parameters());
        this.space = new IndexSpace(kernel.footprint(), parameters, launch.width(), launch.height(), launch.isPlane());
    }

    Elements of(int entry) {
        HostGraph graph = staged.graph;
        return of(graph.object(entry), staged.address(entry), graph.accessNumber(entry), graph.windows(entry));
    }

    /** An array that the kernel also reaches in a way that is not tracked may be touched anywhere. */
    public Elements of(Object host, long address, int accessNumber, List<Window> windows) {
        TransferPlan plan = staged.graph.plan;
        Elements elements = new Elements(space, HostArrays.length(host));
        int knownUses = ArrayAccesses.NONE;
        for (Footprint.TrackedArray array : kernel.footprint().arrays()) {
            Parameter parameter = parameterOf(array);
            if (parameters[array.parameter()] == address && !plan.kernel.isMemory(parameter)) {
                array.accesses().forEach(elements::add);
                knownUses = plan.accesses.union(knownUses, plan.accesses.of(plan.kernel.arrayUse(parameter)));
            }
        }
        if (host instanceof NativeMemory) {
            windows.stream().distinct().forEach(window -> addThrough(window, address, elements));
        } else if (knownUses != accessNumber || !windows.isEmpty()) {
            ArrayAccesses.Access access = plan.accesses.get(accessNumber);
            elements.addAnywhere(new Span(0, HostArrays.length(host)), access.read, access.written);
        }
        return elements;
    }

    /** The memory of all buffers is tracked or that of none, and likewise of segments. */
    private void addThrough(Window window, long address, Elements elements) {
        LinkedKernel linked = staged.graph.plan.kernel;
        Span shown = new Span(window.offset(), window.offset() + window.bytes());
        boolean isTracked = false;
        for (Footprint.TrackedArray array : kernel.footprint().arrays()) {
            Parameter parameter = parameterOf(array);
            if (linked.isMemory(parameter) && linked.isOfBuffer(linked.lastField(parameter)) != window.isSegment()) {
                isTracked = true;
                if (parameters[array.parameter()] == address + window.offset()) {
                    array.accesses().forEach(access -> elements.addWithin(shown, access));
                }
            }
        }
        if (!isTracked) {
            ArrayAccesses.Access access = staged.graph.plan.accesses.get(window.access());
            elements.addAnywhere(shown, access.read, access.written);
        }
    }

    private Parameter parameterOf(Footprint.TrackedArray array) {
        return kernel.footprint().parameters().get(array.parameter());
    }

    /** Whether {@link #of} may know more of this entry than that it is touched anywhere. */
    boolean isTracked(int entry) {
        return kernel.footprint().arrays().stream()
                .anyMatch(array -> parameters[array.parameter()] == staged.address(entry));
    }
}
