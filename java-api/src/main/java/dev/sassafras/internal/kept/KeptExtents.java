package dev.sassafras.internal.kept;

import dev.sassafras.internal.footprint.Elements;
import dev.sassafras.internal.footprint.IndexSpace;
import dev.sassafras.internal.jni.Footprint;
import dev.sassafras.internal.launch.Launch;
import dev.sassafras.internal.resident.Chunks;
import dev.sassafras.internal.resident.Extent;
import dev.sassafras.internal.resident.KeptObject;
import dev.sassafras.internal.stage.StagedGraph;
import dev.sassafras.internal.types.ArrayAccesses;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Works out from a kernel's footprint which elements of kept arrays a launch may touch, so that the host's writes to
 * the others are no fault; and whether it is certain to succeed. It serves the launches of one staged graph, and
 * works again only when their numbers change.
 */
final class KeptExtents {
    final StagedGraph staged;
    double assuredWork;

    private final Footprint footprint;
    private final long[] parameters;
    private final Extent[] extents;
    /** All accesses to the array of each extent. */
    private final List<List<Footprint.ElementAccess>> accesses = new ArrayList<>();

    private long[] lastParameters;
    private int lastWidth;
    private int lastHeight;

    KeptExtents(StagedGraph staged, Chunks chunks) {
        this.staged = staged;
        this.footprint = staged.graph.plan.kernel.compiled().footprint();
        this.parameters = staged.evaluate(footprint.parameters());
        Map<KeptObject, List<Footprint.TrackedArray>> names = new LinkedHashMap<>();
        for (Footprint.TrackedArray tracked : footprint.arrays()) {
            KeptObject array = chunks.at(parameters[tracked.parameter()]);
            if (array != null && !array.isFrozen && array.host.getClass().isArray()) {
                names.computeIfAbsent(array, key -> new ArrayList<>()).add(tracked);
            }
        }
        List<Extent> found = new ArrayList<>();
        names.forEach((array, tracked) -> {
            // An array that the kernel also reaches in a way that is not tracked may be touched anywhere.
            if (accessThrough(tracked) == staged.graph.reach.accessTo(array)) {
                found.add(new Extent(array));
                accesses.add(new ArrayList<>());
                tracked.forEach(name -> accesses.get(found.size() - 1).addAll(name.accesses()));
            }
        });
        this.extents = found.toArray(Extent.NONE);
    }

    /** For the graph as it is staged now. An array that has no extent may be touched anywhere. */
    Extent[] of(Launch launch) {
        staged.evaluate(footprint.parameters(), parameters);
        if (launch.width() != lastWidth
                || launch.height() != lastHeight
                || !Arrays.equals(parameters, lastParameters)) {
            lastWidth = launch.width();
            lastHeight = launch.height();
            lastParameters = parameters.clone();
            IndexSpace space = new IndexSpace(footprint, parameters, lastWidth, lastHeight, launch.isPlane());
            assuredWork = space.assuredWork();
            for (int i = 0; i < extents.length; i++) {
                Elements elements = new Elements(space, extents[i].length(), accesses.get(i));
                extents[i].set(elements.touched(space.rows()), elements.written(space.rows()));
            }
        }
        return extents;
    }

    private int accessThrough(List<Footprint.TrackedArray> names) {
        ArrayAccesses known = staged.graph.plan.accesses;
        int access = ArrayAccesses.NONE;
        for (Footprint.TrackedArray name : names) {
            access = known.union(
                    access,
                    known.of(staged.graph.plan.kernel.arrayUse(
                            footprint.parameters().get(name.parameter()))));
        }
        return access;
    }
}
