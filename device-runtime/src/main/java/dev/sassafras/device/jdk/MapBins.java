package dev.sassafras.device.jdk;

import dev.sassafras.device.Alias;
import dev.sassafras.device.Raw;

/** Splits a bin of a {@code ConcurrentHashMap} between two of the next table. Its nodes get the order that the JDK gives them. */
final class MapBins {
    private static final String MAP = "java/util/concurrent/ConcurrentHashMap";
    private static final String NODE = MAP + "$Node";
    private static final String TREE_NODE = MAP + "$TreeNode";
    private static final String ENTRY = "ILjava/lang/Object;Ljava/lang/Object;L" + NODE + ";";
    private static final int TREE_HASH = -2;
    private static final int LONGEST_LIST = 6;

    private MapBins() {}

    static void move(Object[] table, int index, Object[] next, Object forwarder) {
        while (true) {
            Object first = Raw.loadAcquire(table, index);
            if (first == null) {
                if (Raw.compareAndExchangeVolatile(table, index, null, forwarder) == null) {
                    return;
                }
                continue;
            }
            synchronized (first) {
                if (Raw.loadAcquire(table, index) == first) {
                    if (hash(first) >= 0) {
                        splitList(first, next, index, table.length);
                    } else if (hash(first) == TREE_HASH) {
                        for (int side = 0; side <= table.length; side += table.length) {
                            Raw.storeRelease(next, index + side, partOfTree(first, table.length, side));
                        }
                    } else {
                        throw new IllegalStateException("Recursive update");
                    }
                    Raw.storeRelease(table, index, forwarder);
                    return;
                }
            }
        }
    }

    /** The last nodes that go to one side stay as they are. */
    private static void splitList(Object first, Object[] table, int index, int bit) {
        Object lastRun = first;
        for (Object node = next(first); node != null; node = next(node)) {
            lastRun = ((hash(node) ^ hash(lastRun)) & bit) == 0 ? lastRun : node;
        }
        Object low = (hash(lastRun) & bit) == 0 ? lastRun : null;
        Object high = low == null ? lastRun : null;
        for (Object node = first; node != lastRun; node = next(node)) {
            boolean isLow = (hash(node) & bit) == 0;
            Object copy = newNode(hash(node), key(node), value(node), isLow ? low : high);
            low = isLow ? copy : low;
            high = isLow ? high : copy;
        }
        Raw.storeRelease(table, index, low);
        Raw.storeRelease(table, index + bit, high);
    }

    private static Object partOfTree(Object tree, int bit, int side) {
        Object head = null;
        Object tail = null;
        int count = 0;
        boolean isWhole = true;
        for (Object node = first(tree); node != null; node = next(node)) {
            if ((hash(node) & bit) != side) {
                isWhole = false;
                continue;
            }
            Object copy = newTreeNode(hash(node), key(node), value(node), null, null);
            previous(copy, tail);
            if (tail == null) {
                head = copy;
            } else {
                next(tail, copy);
            }
            tail = copy;
            count++;
        }
        return count <= LONGEST_LIST ? untreeify(head) : isWhole ? tree : newTree(head);
    }

    @Alias(MAP + "$ForwardingNode.<init>(" + MapGrowth.TABLE + ")V")
    static native Object newForwarder(Object[] table);

    @Alias(MAP + "$ForwardingNode.nextTable:" + MapGrowth.TABLE)
    static native Object[] forwardsTo(Object forwarder);

    @Alias(NODE + ".<init>(" + ENTRY + ")V")
    private static native Object newNode(int hash, Object key, Object value, Object next);

    @Alias(TREE_NODE + ".<init>(" + ENTRY + "L" + TREE_NODE + ";)V")
    private static native Object newTreeNode(int hash, Object key, Object value, Object next, Object parent);

    @Alias(MAP + "$TreeBin.<init>(L" + TREE_NODE + ";)V")
    private static native Object newTree(Object first);

    @Alias(MAP + ".untreeify(L" + NODE + ";)L" + NODE + ";")
    private static native Object untreeify(Object first);

    @Alias(MAP + "$TreeBin.first:L" + TREE_NODE + ";")
    private static native Object first(Object tree);

    @Alias(NODE + ".hash:I")
    private static native int hash(Object node);

    @Alias(NODE + ".key:Ljava/lang/Object;")
    private static native Object key(Object node);

    @Alias(NODE + ".val:Ljava/lang/Object;")
    private static native Object value(Object node);

    @Alias(NODE + ".next:L" + NODE + ";")
    private static native Object next(Object node);

    @Alias(NODE + ".next:L" + NODE + ";")
    private static native void next(Object node, Object next);

    @Alias(TREE_NODE + ".prev:L" + TREE_NODE + ";")
    private static native void previous(Object node, Object previous);
}
