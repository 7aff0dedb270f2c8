package dev.sassafras.internal.group;

import dev.sassafras.DeviceException;
import dev.sassafras.LaunchStats;
import dev.sassafras.internal.Deadline;
import dev.sassafras.internal.Initialisers;
import dev.sassafras.internal.Measurements;
import dev.sassafras.internal.Residence;
import dev.sassafras.internal.backend.Backend;
import dev.sassafras.internal.backend.Replay;
import dev.sassafras.internal.compiled.CompiledBackend;
import dev.sassafras.internal.compiled.NeedsJvm;
import dev.sassafras.internal.compiled.UninitializedClass;
import dev.sassafras.internal.launch.GridLaunch;
import dev.sassafras.internal.launch.Launch;
import dev.sassafras.internal.link.KernelFinder;
import dev.sassafras.internal.link.LinkedKernel;
import dev.sassafras.internal.link.UnfitKernel;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;

/** Sends each launch the way that has been fastest for its kernel: split among all its devices, or to one of them. */
public final class DeviceGroup extends Backend {
    /** A device that has not run a kernel yet gets this many times as long as the best way has taken. */
    private static final int PATIENCE = 2;

    private static final double LEAST_PATIENCE_NANOS = 20e6;
    /** With nothing measured, the processor gets this long while a GPU that comes before it is idle. */
    private static final double BLIND_PATIENCE_NANOS = 500e6;

    private static final int NO_WAY = -1;
    private static final String NO_OTHER = "there is no other";
    private static final String HOLDS_DATA = "it holds resident data";

    private final List<CompiledBackend> devices;
    /** How many launches each device has. This also guards all costs. */
    private final int[] running;
    /** By the number of bits in the launch's size. */
    private final Map<LinkedKernel, Costs[]> costsByKernel = new WeakHashMap<>();

    private final Set<LinkedKernel> handingBack =
            Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

    /** It owns the devices. */
    public DeviceGroup(String name, List<CompiledBackend> devices) {
        super(name);
        this.devices = List.copyOf(devices);
        this.running = new int[devices.size()];
    }

    @Override
    public Measurements execute(Launch launch, Deadline deadline) {
        while (true) {
            LinkedKernel kernel = KernelFinder.find(launch);
            try {
                Measurements figures =
                        new Attempt(launch, deadline, costsOf(kernel, launch)).run(whyOnTheFirst(launch, kernel));
                if (figures != null) {
                    return figures;
                }
            } catch (NeedsJvm e) {
                handingBack.add(kernel);
            }
        }
    }

    @Override
    public int maxConcurrentBlocks(GridLaunch launch) {
        return devices.get(0).maxConcurrentBlocks(launch);
    }

    @Override
    public Residence keep(List<Object> roots) {
        return devices.get(0).keep(roots);
    }

    @Override
    public Replay record() {
        return devices.get(0).record();
    }

    @Override
    public Backend home() {
        return devices.get(0);
    }

    @Override
    protected void release() {
        try {
            devices.get(0).close();
        } finally {
            devices.forEach(Backend::close);
        }
    }

    /** Returns null if the launch may run on any device. */
    private String whyOnTheFirst(Launch launch, LinkedKernel kernel) {
        if (devices.size() == 1) {
            return NO_OTHER;
        } else if (devices.get(0).keepsData()) {
            return HOLDS_DATA;
        } else if (handingBack.contains(kernel)) {
            return "it has handed indices back to the JVM";
        } else if (launch instanceof GridLaunch) {
            return "a grid is shaped for the first device";
        }
        String obstacle = kernel.compiled().footprint().obstacle();
        // Another part's thread could neither initialise that class nor make its objects.
        return obstacle == null && Initialisers.isRunningOne() ? "a static initialiser launches it" : obstacle;
    }

    private Measurements onOne(Measurements figures, int device, int indices, String reason) {
        LaunchStats.Share all = new LaunchStats.Share(devices.get(device).name(), indices);
        return figures.spread(List.of(all), reason);
    }

    private Costs costsOf(LinkedKernel kernel, Launch launch) {
        synchronized (running) {
            Costs[] bySize = costsByKernel.computeIfAbsent(kernel, unknown -> new Costs[Integer.SIZE]);
            int bits = Integer.SIZE - Integer.numberOfLeadingZeros(launch.size());
            if (bySize[bits] == null) {
                bySize[bits] = new Costs(devices.size());
            }
            return bySize[bits];
        }
    }

    /** One choice of a way, and the launch that follows it. */
    private final class Attempt {
        private final Launch launch;
        private final Deadline deadline;
        private final Costs costs;
        private int occupied = NO_WAY;
        private boolean wasOutrun;

        Attempt(Launch launch, Deadline deadline, Costs costs) {
            this.launch = launch;
            this.deadline = deadline;
            this.costs = costs;
        }

        /** Returns null, with nothing changed, if the launch must start again, perhaps in another way. */
        Measurements run(String pinned) {
            int way;
            int home;
            String reason;
            boolean isTrial;
            boolean isUndisturbed;
            synchronized (running) {
                home = costs.bestDevice();
                boolean isIdle = launchesRunning() == 0;
                way = pinned != null ? 0 : isIdle ? costs.choose(launch.size()) : costs.chooseBeside(running);
                if (pinned == null && isIdle && way == home && costs.wantsAnotherProof()) {
                    way = costs.split;
                }
                isTrial = pinned == null && !costs.isMeasured(way);
                reason = pinned != null ? pinned : reasonFor(isIdle, isTrial);
                isUndisturbed = pinned == null && (isIdle || running[way] == 0);
                occupy(way);
            }
            try {
                return way == costs.split ? split(home) : alone(way, reason, isTrial, isUndisturbed);
            } finally {
                occupy(NO_WAY);
            }
        }

        private String reasonFor(boolean isIdle, boolean isTrial) {
            if (costs.obstacle != null) {
                return costs.obstacle;
            } else if (!isIdle) {
                return "other launches are running";
            }
            return isTrial ? "it has not been measured alone yet" : "it was measured to be as fast alone";
        }

        private Measurements split(int home) {
            SplitLaunch split;
            synchronized (running) {
                split = new SplitLaunch(launch, deadline, devices, home, costs.speeds);
            }
            Measurements figures;
            try {
                figures = split.run(() -> occupy(home));
            } catch (UnfitKernel mended) {
                return null;
            } catch (UninitializedClass needed) {
                needed.initialize();
                return null;
            } catch (OutOfMemoryError e) {
                if (!split.hasBegun()) {
                    throw e;
                }
                // Each part needs its own copy of the objects, for which one device may have the room and another not.
                String reason = "a device ran out of memory when it was split";
                synchronized (running) {
                    costs.noteProof(reason, Long.MAX_VALUE, 0);
                }
                occupy(home);
                return alone(home, reason, false, true);
            }
            synchronized (running) {
                costs.noteProof(split.obstacle, split.proofNanos, figures.totalNanos);
                costs.record(split.obstacle == null ? costs.split : home, cost(figures));
                for (int device = 0; split.obstacle == null && device < devices.size(); device++) {
                    costs.speeds[device] = split.speedOf(device);
                }
            }
            return split.obstacle == null ? figures : onOne(figures, home, launch.size(), split.obstacle);
        }

        private Measurements alone(int device, String reason, boolean isTrial, boolean isUndisturbed) {
            long start = System.nanoTime();
            Measurements figures;
            try {
                figures = devices.get(device)
                        .execute(launch, isTrial ? deadline.orOnce(spent -> isOutrun(device, spent)) : deadline);
            } catch (DeviceException | OutOfMemoryError e) {
                synchronized (running) {
                    boolean lacksRoom = e instanceof OutOfMemoryError && isTrial && device != costs.bestDevice();
                    if (!wasOutrun && !lacksRoom) {
                        throw e;
                    }
                    costs.record(
                            device,
                            lacksRoom
                                    ? Double.MAX_VALUE
                                    : (double) PATIENCE * (System.nanoTime() - start) / launch.size());
                }
                return null;
            }
            if (isUndisturbed) {
                synchronized (running) {
                    costs.record(device, cost(figures));
                }
            }
            return onOne(figures, device, launch.size(), reason);
        }

        private boolean isOutrun(int device, long spentNanos) {
            synchronized (running) {
                double elsewhere = costs.bestBeside(device) * launch.size() * launchesRunning();
                boolean passesOverGpu = running[0] == 0 && isGpu(0) && !isGpu(device);
                double patience = Double.isInfinite(elsewhere) && passesOverGpu
                        ? BLIND_PATIENCE_NANOS
                        : Math.max(LEAST_PATIENCE_NANOS, PATIENCE * elsewhere);
                wasOutrun |= spentNanos > patience;
                return wasOutrun;
            }
        }

        private double cost(Measurements figures) {
            return (double) (figures.totalNanos - figures.prepareNanos) / launch.size();
        }

        /** Counts this launch as running in that way, or in none, in place of the way before. */
        private void occupy(int way) {
            synchronized (running) {
                for (int device = 0; device < running.length; device++) {
                    running[device] += uses(way, device) - uses(occupied, device);
                }
                occupied = way;
            }
        }

        private int uses(int way, int device) {
            return way == device || way == costs.split ? 1 : 0;
        }
    }

    private boolean isGpu(int device) {
        return devices.get(device).info().computeCapability() != 0;
    }

    private int launchesRunning() {
        int sum = 0;
        for (int launches : running) {
            sum += launches;
        }
        return sum;
    }
}
