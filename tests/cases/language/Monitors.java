import dev.sassafras.*;
import java.util.*;

/** Locks and volatile fields under contention. Every result is the same whichever order the threads run in. */
public class Monitors {
    static final int THREADS = 4096;

    static class Counter {
        long count, mirror;
        int torn;

        synchronized long next() {
            if (count != -mirror) torn++;
            mirror--;
            return count++;
        }

        synchronized void nest(int depth) {
            if (depth > 0) nest(depth - 1);
            next();
        }

        synchronized void fail(int i) {
            next();
            if (i % 3 == 0) throw new IllegalStateException("inside");
        }
    }

    static class Account {
        int balance = 1000, moves;
    }

    record Cell(int value, int[] copies, Cell below) {}

    static class Pile {
        Cell top;
        int damaged;
    }

    static class Lazy {
        volatile Cell cell;
        int made;

        Cell get() {
            Cell c = cell;
            if (c != null) return c;
            synchronized (this) {
                if (cell == null) cell = new Cell(++made, new int[] {11, 22}, null);
                return cell;
            }
        }
    }

    static class Mailbox {
        int letter;
        volatile boolean posted;
        volatile int left, right;
    }

    static long shared;
    static int viaLiteral;

    static synchronized void addShared(int v) {
        shared += v;
    }

    static void addViaLiteral() {
        synchronized ("gate") {
            viaLiteral++;
        }
    }

    static void show(String label, Object... values) {
        System.out.println(label + ": " + Arrays.deepToString(values));
    }

    static void exclusion(Device gpu) {
        Counter counter = new Counter();
        long[] tickets = new long[THREADS];
        gpu.forEach(THREADS, i -> tickets[i] = counter.next());
        show("synchronized method", counter.count, counter.torn);
        show("tickets are distinct", Arrays.stream(tickets).distinct().count());
        gpu.forEach(THREADS, i -> {
            if (i % 2 == 0) counter.next();
            else
                synchronized (counter) {
                    counter.count += 2;
                    counter.mirror -= 2;
                }
        });
        show("method and block share a lock", counter.count, counter.mirror, counter.torn);
        gpu.forEach(THREADS, i -> {
            if (i % 3 == 0) addShared(i);
            else
                synchronized (Monitors.class) {
                    shared -= 1;
                }
        });
        show("static method and class literal", shared);
        Object hostGate = "gate";
        gpu.forEach(THREADS, i -> {
            if (i % 2 == 0) addViaLiteral();
            else
                synchronized (hostGate) {
                    viaLiteral += 2;
                }
        });
        show("string literal as a lock", viaLiteral);
        int[][] bins = new int[5][2];
        int hash = System.identityHashCode(bins[0]);
        gpu.forEach(THREADS, i -> {
            int[] bin = bins[i * i % 5];
            synchronized (bin) {
                bin[0] += i;
                if (System.identityHashCode(bin) == hash) bin[1]++;
            }
        });
        show("arrays as locks", bins[0][0], bins[1][0], bins[2][0], bins[4][0]);
        show("hash of a locked object", bins[0][1], System.identityHashCode(bins[0]) == hash);
    }

    static void leaving(Device gpu) {
        Counter nested = new Counter(), failing = new Counter();
        gpu.forEach(THREADS, i -> nested.nest(i == 77 ? 150 : i % 4));
        show("re-entry", nested.count, nested.torn);
        int[] caught = new int[THREADS];
        gpu.forEach(THREADS, i -> {
            try {
                synchronized (failing) {
                    failing.fail(i);
                    failing.count += 0 / (i % 5);
                }
            } catch (IllegalStateException e) {
                caught[i] = 1;
            } catch (ArithmeticException e) {
                caught[i] = 10_000;
            }
            failing.next();
        });
        show(
                "exit by exception",
                failing.count,
                failing.torn,
                Arrays.stream(caught).sum());
        Counter fatal = new Counter();
        try {
            gpu.forEach(THREADS, i -> fatal.fail(i + 1));
        } catch (IllegalStateException e) {
            show("uncaught under a lock", e.getMessage(), gpu.name().equals("jvm") || fatal.count == 0);
        }
        long before = fatal.count;
        gpu.forEach(THREADS, i -> fatal.next());
        show("lock is free afterwards", fatal.count - before);
        Account[] accounts = new Account[13];
        Arrays.setAll(accounts, k -> new Account());
        gpu.forEach(THREADS, i -> {
            int from = i % 13, to = i / 7 % 13;
            synchronized (accounts[Math.min(from, to)]) {
                synchronized (accounts[Math.max(from, to)]) {
                    accounts[from].balance -= i % 10;
                    accounts[to].balance += i % 10;
                    accounts[to].moves++;
                }
            }
        });
        show("nested locks", Arrays.stream(accounts).map(a -> a.balance).toArray());
        show("moves", Arrays.stream(accounts).mapToInt(a -> a.moves).sum());
    }

    static void publishing(Device gpu) {
        Pile pile = new Pile();
        gpu.forEach(THREADS, i -> {
            int[] copies = {i, -i};
            synchronized (pile) {
                Cell top = pile.top;
                if (top != null && (top.copies[0] != top.value || top.copies[1] != -top.value)) pile.damaged++;
                pile.top = new Cell(i, copies, top);
            }
        });
        long cells = 0, sum = 0;
        for (Cell c = pile.top; c != null; c = c.below) {
            cells++;
            sum += c.copies[0];
        }
        show("published under a lock", cells, sum, pile.damaged);
        Lazy lazy = new Lazy();
        Cell[] got = new Cell[THREADS];
        gpu.forEach(THREADS, i -> {
            Cell c = got[i] = lazy.get();
            synchronized (c) {
                c.copies[0] += c.copies[1];
            }
        });
        show("made once", lazy.made, Arrays.stream(got).allMatch(c -> c == lazy.cell));
        show("new object as a lock", lazy.cell.copies);
        int pairs = THREADS / 2;
        Mailbox[] boxes = new Mailbox[pairs];
        Arrays.setAll(boxes, k -> new Mailbox());
        boolean[] stale = new boolean[pairs], missed = new boolean[THREADS];
        gpu.forEach(THREADS, i -> {
            Mailbox box = boxes[i % pairs];
            if (i < pairs) {
                box.letter = 99;
                box.posted = true;
            } else for (int k = 0; k < 20; k++) if (box.posted && box.letter != 99) stale[i - pairs] = true;
            if (i < pairs) {
                box.left = 1;
                missed[i] = box.right == 0;
            } else {
                box.right = 1;
                missed[i] = box.left == 0;
            }
        });
        int staleReads = 0, bothMissed = 0;
        for (int k = 0; k < pairs; k++) {
            if (stale[k]) staleReads++;
            if (missed[k] && missed[k + pairs]) bothMissed++;
        }
        show("volatile flag publishes", staleReads, Arrays.stream(boxes).allMatch(b -> b.posted));
        show("volatile write then read", bothMissed);
    }

    public static void main(String[] args) {
        try (Device gpu = Device.open()) {
            exclusion(gpu);
            leaving(gpu);
            publishing(gpu);
        }
    }
}
