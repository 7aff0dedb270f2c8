package dev.sassafras.internal.kept;

import dev.sassafras.internal.footprint.Elements;
import dev.sassafras.internal.jni.Footprint;
import dev.sassafras.internal.jni.Parameter;
import dev.sassafras.internal.launch.Launch;
import dev.sassafras.internal.resident.Chunks;
import dev.sassafras.internal.resident.Extent;
import dev.sassafras.internal.resident.KeptObject;
import dev.sassafras.internal.stage.StagedGraph;
import dev.sassafras.internal.stage.Touches;
import java.util.Arrays;
import java.util.List;

/**
 * Works out from a kernel's footprint which elements of kept arrays a launch may touch, so that the host's writes to
 * the others are no fault; and whether it is certain to succeed. It serves the launches of one staged graph, and
 * works again only when their numbers change.
 */
final class KeptExtents {
    final StagedGraph staged;
    double assuredWork;

    private final List<Parameter> parameters;
    final Extent[] extents;
    private long[] lastWords;
    private int lastWidth;
    private int lastHeight;

    KeptExtents(StagedGraph staged, Chunks chunks) {
        Footprint footprint = staged.graph.plan.kernel.compiled().footprint();
        this.staged = staged;
        this.parameters = footprint.parameters();
        long[] words = staged.evaluate(parameters);
        this.extents = footprint.arrays().stream()
                .map(tracked -> chunks.around(words[tracked.parameter()]))
                .filter(array -> array != null && !array.isFrozen && array.type.isArray)
                .filter(array -> staged.graph.reach.accessTo(array) >= 0)
                .distinct()
                .map(Extent::new)
                .toArray(Extent[]::new);
    }

    /** For the graph as it is staged now. An array that has no extent may be touched anywhere. */
    Extent[] of(Launch launch) {
        long[] words = staged.evaluate(parameters);
        if (launch.width() != lastWidth || launch.height() != lastHeight || !Arrays.equals(words, lastWords)) {
            lastWidth = launch.width();
            lastHeight = launch.height();
            lastWords = words;
            Touches touches = new Touches(staged, launch);
            assuredWork = touches.space.assuredWork();
            for (Extent extent : extents) {
                KeptObject array = extent.array;
                Elements elements = touches.of(
                        array.host, array.address(), staged.graph.reach.accessTo(array), staged.graph.windows(array));
                extent.set(elements.touched(launch.rows()), elements.written(launch.rows()));
            }
        }
        return extents;
    }
}
