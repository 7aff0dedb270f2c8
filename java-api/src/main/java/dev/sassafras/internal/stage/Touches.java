package dev.sassafras.internal.stage;

import dev.sassafras.internal.footprint.Elements;
import dev.sassafras.internal.footprint.IndexSpace;
import dev.sassafras.internal.jni.CompiledKernel;
import dev.sassafras.internal.jni.Footprint;
import dev.sassafras.internal.launch.Launch;
import dev.sassafras.internal.types.ArrayAccesses;
import dev.sassafras.internal.walk.HostGraph;
import java.lang.reflect.Array;
import java.util.ArrayList;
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
        return of(staged.graph.object(entry), staged.address(entry), staged.graph.accessNumber(entry));
    }

    /** An array that the kernel also reaches in a way that is not tracked may be touched anywhere. */
    public Elements of(Object host, long address, int accessNumber) {
        HostGraph graph = staged.graph;
        List<Footprint.ElementAccess> accesses = new ArrayList<>();
        int trackedUses = ArrayAccesses.NONE;
        for (Footprint.TrackedArray array : kernel.footprint().arrays()) {
            if (parameters[array.parameter()] == address) {
                accesses.addAll(array.accesses());
                int use = graph.plan.kernel.arrayUse(
                        kernel.footprint().parameters().get(array.parameter()));
                trackedUses = graph.plan.accesses.union(trackedUses, graph.plan.accesses.of(use));
            }
        }
        if (trackedUses != accessNumber) {
            ArrayAccesses.Access access = graph.plan.accesses.get(accessNumber);
            accesses.add(new Footprint.ElementAccess(null, access.read, access.written, false));
        }
        return new Elements(space, Array.getLength(host), accesses);
    }

    /** Whether {@link #of} may know more of this entry than that it is touched anywhere. */
    boolean isTracked(int entry) {
        return kernel.footprint().arrays().stream()
                .anyMatch(array -> parameters[array.parameter()] == staged.address(entry));
    }
}
