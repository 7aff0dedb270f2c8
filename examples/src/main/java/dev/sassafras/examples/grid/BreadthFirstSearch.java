package dev.sassafras.examples.grid;

import dev.sassafras.Atomics;
import dev.sassafras.Device;
import dev.sassafras.Gpu;
import dev.sassafras.Grid;
import dev.sassafras.Kernel;
import java.util.Arrays;

/** Searches a graph level by level, all in one launch: the whole grid meets after each level. */
public final class BreadthFirstSearch {
    public static final int UNREACHED = -1;

    private static final int THREADS = 128;

    private BreadthFirstSearch() {}

    /** Returns how many edges lie between the source and each node. A node's row lists its neighbours. */
    public static int[] distances(Device device, int[][] graph, int source) {
        int[] distances = new int[graph.length];
        Arrays.fill(distances, UNREACHED);
        distances[source] = 0;
        int[] queue = new int[graph.length];
        queue[0] = source;
        int[] levelSizes = new int[graph.length + 1];
        levelSizes[0] = 1;

        Kernel search = () -> {
            int threads = Gpu.gridDimX() * THREADS;
            for (int level = 0, start = 0; levelSizes[level] > 0; level++) {
                int end = start + levelSizes[level];
                for (int i = start + Gpu.threadId(); i < end; i += threads) {
                    for (int next : graph[queue[i]]) {
                        if (Atomics.compareAndExchange(distances, next, UNREACHED, level + 1) == UNREACHED) {
                            queue[end + Atomics.add(levelSizes, level + 1, 1)] = next;
                        }
                    }
                }
                start = end;
                Gpu.gridBarrier();
            }
        };
        int most = device.maxConcurrentBlocks(Grid.blocks(1).threads(THREADS), search);
        device.launch(
                Grid.blocks(Math.min(most, graph.length / (8 * THREADS) + 1)).threads(THREADS), search);
        return distances;
    }
}
