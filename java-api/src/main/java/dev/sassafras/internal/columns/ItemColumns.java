package dev.sassafras.internal.columns;

import dev.sassafras.internal.Deadline;
import dev.sassafras.internal.commit.Arrivals;
import dev.sassafras.internal.host.Mechanism;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.host.Slices;
import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.launch.Items;
import dev.sassafras.internal.stage.LaunchMemory;
import dev.sassafras.internal.stage.StagedGraph;
import dev.sassafras.internal.types.TypePlan;
import dev.sassafras.internal.walk.HostGraph;
import dev.sassafras.internal.walk.Placed;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ObjIntConsumer;

/** A list's items in columns. They are gathered, sent and stored to in pieces, so that the device works meanwhile. */
final class ItemColumns implements Placed {
    private final Items items;
    private final Gathering gathering;
    private LaunchMemory memory;
    private final Partition pieces;
    private final long address;
    private final Batch[] batches;

    /** For each piece that has been gathered, and in their order. */
    private final List<Staged> up = new ArrayList<>();

    private final List<Staged> down = new ArrayList<>();
    private final List<Group> groups = new ArrayList<>();
    private final Set<TypePlan> types = new LinkedHashSet<>();
    private final Set<TypePlan> distinctTypes = new HashSet<>();

    /** What the walk was shown. */
    private int linkedTypes;

    private int linkedVersion;

    /** The addresses of the shared objects, on the device. */
    private long table;

    private int sent;
    private long bytesDownloaded;
    private volatile Group[] byAddress;

    /** Descriptions in staging memory. */
    private record Staged(long address, int count) {}

    ItemColumns(Items items, Gathering gathering, LaunchMemory memory, Partition pieces) {
        this.items = items;
        this.gathering = gathering;
        this.memory = memory;
        this.pieces = pieces;
        this.address = gathering.device.take(Abi.ARRAY_DATA + (long) items.size() * Long.BYTES) + Abi.ARRAY_DATA;
        this.batches = new Batch[pieces.batches()];
    }

    /** Gathers the next piece, if there is one. */
    void gatherNext() {
        if (isGathered()) {
            return;
        }
        Deadline.checkInterrupt();
        int first = pieces.firstBatch(up.size());
        int end = pieces.firstBatch(up.size() + 1);
        Slices.run(end - first, number -> gather(first + number));
        for (int number = first; number < end; number++) {
            if (batches[number] == null) {
                gather(number);
                Slices.run(end - first, other -> gather(first + other));
            }
        }
        Descriptions all = new Descriptions();
        for (int number = first; number < end; number++) {
            all.addAll(batches[number].up);
            for (Group group : batches[number].groups) {
                groups.add(group);
                types.add(group.type);
                (group.hashes != null ? Mechanism.DISTINCT_COLUMNS : Mechanism.COPIED_COLUMNS).fire();
                if (group.hashes != null) {
                    distinctTypes.add(group.type);
                }
            }
        }
        byAddress = null;
        up.add(new Staged(all.stage(gathering.staging), all.count()));
    }

    /** Gathers the rest, and meanwhile sends what need not wait for the walk. */
    void gatherAll() {
        while (!isGathered()) {
            if (gathering.shared.count() == 0) {
                send(up.size());
            }
            gatherNext();
        }
    }

    boolean isGathered() {
        return up.size() == pieces.count();
    }

    /** Whether no kernel may run on some items before all have been seen. */
    boolean needsCheck() {
        return !distinctTypes.isEmpty();
    }

    /** The objects that must be in one place, and are in two. Returns null if they are very many. */
    Set<Object> findRepeats(StagedGraph staged) {
        HostGraph graph = staged.graph;
        if (!needsCheck()) {
            return Set.of();
        }
        List<Repeats.Hashed> runs = new ArrayList<>();
        for (Group group : groups) {
            if (group.hashes != null) {
                runs.add(group.hashes);
            }
        }
        List<Object> walked = new ArrayList<>();
        for (int entry = 1; entry < graph.size(); entry++) {
            if (distinctTypes.contains(graph.type(entry))) {
                walked.add(graph.object(entry));
            }
        }
        if (!walked.isEmpty()) {
            runs.add(Repeats.Hashed.of(walked.toArray(), gathering.staging));
        }
        return new Repeats(runs).find(memory, gathering.staging);
    }

    /** Tells the device where the walk has put the shared objects. */
    void link(StagedGraph staged) {
        memory = staged.memory;
        gathering.device.memory = memory;
        gathering.staging.memory = memory;
        linkedTypes = types.size() + distinctTypes.size();
        linkedVersion = gathering.shared.version();
        if (gathering.shared.count() > 0) {
            List<Integer> entries = staged.graph.sharedEntries;
            long bytes = (long) entries.size() * Long.BYTES;
            long copy = gathering.staging.take(bytes);
            for (int number = 0; number < entries.size(); number++) {
                Raw.putLong(null, copy + (long) number * Long.BYTES, staged.address(entries.get(number)));
            }
            table = gathering.device.take(bytes);
            memory.stream().upload(table, copy, bytes);
        }
    }

    /** Sends the pieces up to this row. Returns false if one has turned out to need more of the walk. */
    boolean bring(long endRow) {
        int end = pieces.covering(endRow);
        while (sent < end) {
            if (sent == up.size()) {
                gatherNext();
            }
            // The piece may also have been gathered ahead.
            if (!isLinked()) {
                return false;
            }
            send(sent + 1);
        }
        return isLinked();
    }

    /** The next attempt must find the objects as the host has them. */
    void restore() {
        sent = 0;
    }

    /** Takes the memory for what the kernel may have written, and makes the objects that this refers to. */
    void prepare(Arrivals arrivals) {
        long before = gathering.staging.takenBytes();
        for (int piece = 0; piece < pieces.count(); piece++) {
            Descriptions changes = new Descriptions();
            for (int number = pieces.firstBatch(piece); number < pieces.firstBatch(piece + 1); number++) {
                for (Group group : batches[number].groups) {
                    group.describeChanges(changes, gathering.staging);
                }
            }
            down.add(new Staged(changes.count() == 0 ? 0 : changes.stage(gathering.staging), changes.count()));
        }
        bytesDownloaded = gathering.staging.takenBytes() - before;
        if (takesReferences()) {
            for (int piece = 0; piece < pieces.count(); piece++) {
                fetch(piece);
            }
            memory.stream().finish();
            arrivals.inSlices(
                    groups.size(), false, (maker, number) -> groups.get(number).prepare(maker));
        }
    }

    /** Each piece comes down while the one before is stored. */
    void store() {
        if (bytesDownloaded == 0) {
            return;
        }
        Mechanism.STORED_COLUMNS.fire();
        fetch(0);
        for (int piece = 0; piece < pieces.count(); piece++) {
            memory.stream().finish();
            fetch(piece + 1);
            int first = pieces.firstBatch(piece);
            Slices.run(pieces.firstBatch(piece + 1) - first, number -> batches[first + number].store());
        }
    }

    long bytesUploaded() {
        return gathering.staging.takenBytes() - bytesDownloaded;
    }

    long bytesDownloaded() {
        return bytesDownloaded;
    }

    @Override
    public long address() {
        return address - Abi.ARRAY_DATA;
    }

    @Override
    public Collection<TypePlan> types() {
        return types;
    }

    @Override
    public void forEachShared(ObjIntConsumer<Object> visitor) {
        gathering.shared.forEach(visitor);
    }

    @Override
    public String pathTo(Object shared) {
        for (int number = 0; number < batches.length && batches[number] != null; number++) {
            String path = batches[number].pathTo(shared, pieces.firstRow(number), batches[number].groups.size());
            if (path != null) {
                return path;
            }
        }
        return "[..]";
    }

    @Override
    public Object objectAt(long target) {
        Group[] sorted = byAddress != null ? byAddress : sortGroups();
        int low = 0;
        for (int high = sorted.length; high - low > 1; ) {
            int middle = low + high >>> 1;
            if (sorted[middle].address <= target) {
                low = middle;
            } else {
                high = middle;
            }
        }
        Group group = sorted.length == 0 ? null : sorted[low];
        boolean isInside = group != null && target >= group.address && target < group.address + group.bytes;
        int place = isInside ? group.placeAt(target) : -1;
        return place < 0 ? null : group.objects[place];
    }

    @Override
    public boolean takesReferences() {
        for (TypePlan type : types) {
            if (type.fields.writesReferences) {
                return true;
            }
        }
        return false;
    }

    @Override
    public void forEachRoots(Range visitor) {
        for (Group group : groups) {
            if (group.type.fields.writesReferences) {
                visitor.accept(group.address, group.bytes);
            }
        }
    }

    private boolean isLinked() {
        return types.size() + distinctTypes.size() == linkedTypes && gathering.shared.version() == linkedVersion;
    }

    private void gather(int number) {
        int first = pieces.firstRow(number);
        try {
            if (batches[number] == null) {
                Object[] some = items.range(first, pieces.firstRow(number + 1));
                batches[number] = new Batch(gathering, some, address + (long) first * Long.BYTES);
            }
        } catch (Gathering.NewClass leftToTheLauncher) {
            // The batch stays null.
        }
    }

    private void send(int end) {
        for (; sent < end; sent++) {
            memory.stream().uploadColumns(up.get(sent).address, up.get(sent).count, table);
        }
    }

    /** Does nothing the second time. */
    private void fetch(int piece) {
        if (piece < down.size() && down.get(piece) != null) {
            memory.stream().downloadColumns(down.get(piece).address, down.get(piece).count, 0);
            down.set(piece, null);
        }
    }

    private synchronized Group[] sortGroups() {
        if (byAddress == null) {
            Group[] sorted = groups.toArray(new Group[0]);
            Arrays.sort(sorted, Comparator.comparingLong(group -> group.address));
            byAddress = sorted;
        }
        return byAddress;
    }
}
