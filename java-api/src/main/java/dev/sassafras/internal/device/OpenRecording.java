package dev.sassafras.internal.device;

import dev.sassafras.Grid;
import dev.sassafras.IndexKernel;
import dev.sassafras.Kernel;
import dev.sassafras.LaunchStats;
import dev.sassafras.PointKernel;
import dev.sassafras.Recording;
import dev.sassafras.internal.backend.Replay;
import dev.sassafras.internal.launch.GridLaunch;
import dev.sassafras.internal.launch.Loop;

/** Keeps its device reachable, since one that the program cannot reach is closed. */
public final class OpenRecording implements Recording {
    private final OpenDevice device;
    private final Replay replay;

    OpenRecording(OpenDevice device, Replay replay) {
        this.device = device;
        this.replay = replay;
    }

    @Override
    public void forEach(int count, IndexKernel kernel) {
        replay.add(new Loop.EachIndex(kernel, count));
    }

    @Override
    public void forEach(int width, int height, PointKernel kernel) {
        replay.add(new Loop.EachPoint(kernel, width, height));
    }

    @Override
    public void launch(Grid grid, Kernel kernel) {
        replay.add(new GridLaunch(kernel, grid));
    }

    @Override
    public LaunchStats replay() {
        return device.replay(replay);
    }

    @Override
    public void close() {
        replay.close();
    }
}
