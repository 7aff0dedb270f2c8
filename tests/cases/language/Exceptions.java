import dev.sassafras.*;
import java.util.*;

/** Exceptions caught in a kernel, and exceptions that end a launch. */
public class Exceptions {
    /** Records the order of events as decimal digits. */
    static class Trace {
        long digits;

        int add(int digit) {
            digits = digits * 10 + digit;
            return digit;
        }
    }

    @SuppressWarnings("serial")
    static class Refused extends RuntimeException {
        final int index;
        final Trace source;

        Refused(int index, Trace source, Throwable cause) {
            super("refused", cause);
            this.index = index;
            this.source = source;
        }
    }

    record Door(Trace trace, int id) implements AutoCloseable {
        @Override
        public void close() {
            trace.add(id);
            throw new Refused(id, null, null);
        }
    }

    static int marks;

    static void show(String label, Object... values) {
        System.out.println(label + ": " + Arrays.deepToString(values));
    }

    static String name(Throwable e) {
        return e == null ? "none" : e.getClass().getSimpleName();
    }

    static Throwable failure(Runnable call) {
        try {
            call.run();
            return null;
        } catch (Throwable e) {
            return e;
        }
    }

    static Throwable provoke(int kind, int zero, int[] three, Object[] boxes, Trace absent) {
        try {
            switch (kind) {
                case 0 -> {
                    int unused = three[zero + 3];
                }
                case 1 -> three[Integer.MIN_VALUE + zero] = 1;
                case 2 -> {
                    int unused = 7 / zero;
                }
                case 3 -> {
                    long unused = 7L % zero;
                }
                case 4 -> {
                    Object unused = new int[zero][zero - 4];
                }
                case 5 -> absent.digits++;
                case 6 -> {
                    int unused = (Integer) boxes[zero + 1];
                }
                case 7 -> {
                    Long unused = (Long) boxes[zero];
                }
                case 8 -> boxes[zero] = "text";
                case 9 -> System.arraycopy(three, 1, three, 0, 3);
                case 10 -> throw (RuntimeException) (Object) absent;
                case 11 -> Math.addExact(Integer.MAX_VALUE, zero + 1);
                default -> {
                    boxes[zero + 1] = null;
                    three[zero] = Integer.MIN_VALUE / (zero - 1);
                }
            }
            return null;
        } catch (RuntimeException e) {
            return e;
        }
    }

    static int unwind(Trace t, int zero) {
        int result = 1;
        for (int k = 0; k < 3; k++) {
            try {
                try {
                    result += t.add(1) / (zero + k);
                    if (k == 1) continue;
                    return result;
                } catch (ArithmeticException e) {
                    t.add(2);
                    throw e;
                } finally {
                    t.add(3);
                    result *= 10;
                }
            } catch (IllegalStateException e) {
                t.add(9);
            } catch (RuntimeException e) {
                try {
                    t.add(4 / zero);
                } catch (RuntimeException again) {
                    t.add(4);
                }
            } finally {
                t.add(5);
            }
        }
        return -1;
    }

    @SuppressWarnings("try")
    static Throwable doors(Trace t) {
        try (Door a = new Door(t, 1);
                Door absent = null;
                Door b = new Door(t, 2)) {
            throw new IllegalStateException("body");
        } catch (IllegalStateException e) {
            t.add(3);
            return e;
        }
    }

    static int dive(int[] depth) {
        depth[0]++;
        return dive(depth) + 1;
    }

    static int pick(int[] values, int i) {
        return values[i];
    }

    static void audit(int i, Trace t) {
        if (i % 1000 == 617) throw new Refused(i, t, new IllegalArgumentException("too large"));
    }

    static void caught(Device gpu) {
        String[] labels = {
            "load past end",
            "store below start",
            "int division",
            "long remainder",
            "negative size",
            "null field",
            "null unboxed",
            "cast",
            "array store",
            "arraycopy range",
            "throw null",
            "exact add",
            "harmless"
        };
        Throwable[] thrown = new Throwable[labels.length];
        Trace[] nobody = new Trace[1];
        int[] zeros = new int[labels.length];
        gpu.forEach(
                labels.length, i -> thrown[i] = provoke(i, zeros[i], new int[3], new Integer[] {1, null}, nobody[0]));
        for (int k = 0; k < labels.length; k++) {
            show(labels[k], name(thrown[k]) + (k < 5 ? " " + thrown[k].getMessage() : ""));
        }
        Trace order = new Trace(), closing = new Trace(), operands = new Trace();
        show("finally order", gpu.map(List.of(0), zero -> unwind(order, zero)), order.digits);
        Throwable primary = gpu.map(List.of(closing), Exceptions::doors).get(0);
        show("resources", primary.getMessage(), closing.digits);
        show(
                "suppressed",
                Arrays.stream(primary.getSuppressed())
                        .map(e -> ((Refused) e).index)
                        .toArray());
        int[] part = new int[5], state = new int[2];
        Object[] mixed = {1, 2, "three", 4}, target = new Integer[4];
        gpu.forEach(1, i -> {
            int k = 0, sum = 0;
            try {
                for (; k < 9; k++) {
                    sum += k;
                    marks++;
                    part[k] = sum;
                }
            } catch (IndexOutOfBoundsException e) {
                state[0] = k;
                state[1] = sum;
            }
            try {
                part[operands.add(7)] = operands.add(8);
            } catch (RuntimeException e) {
                operands.add(1);
            }
            try {
                nobody[0].add(operands.add(2));
            } catch (NullPointerException e) {
                operands.add(3);
            }
            try {
                System.arraycopy(mixed, 0, target, 0, 4);
            } catch (ArrayStoreException e) {
                operands.add(4);
            }
        });
        show("state at the throw", part, state, marks);
        show("operands come first", operands.digits);
        show("partial arraycopy", target);
        show("stack overflow", gpu.map(List.of(0, 0), start -> {
            int[] depth = {start};
            try {
                return dive(depth) < 0;
            } catch (StackOverflowError e) {
                return depth[0] >= 200;
            }
        }));
    }

    /** The method on top of the trace, and how far its line is from the one the host reports for the same fault. */
    static String top(Throwable e, Runnable onHost) {
        StackTraceElement got = e.getStackTrace()[0], wanted = failure(onHost).getStackTrace()[0];
        return got.getFileName() + " " + got.getMethodName() + " " + (got.getLineNumber() - wanted.getLineNumber());
    }

    static void uncaught(Device gpu) {
        boolean inPlace = gpu.name().equals("jvm");
        int[] out = new int[20_000];
        Trace source = new Trace();
        marks = 0;
        Refused r = (Refused) failure(() -> gpu.forEach(out.length, i -> {
            out[i] = 1;
            if (i == 617) marks = source.add(6);
            audit(i, source);
        }));
        show("custom exception", r.getMessage(), r.index, r.source == source);
        show(
                "cause",
                name(r.getCause()),
                r.getCause().getMessage(),
                name(r.getCause().getCause()));
        show("top frame", top(r, () -> audit(617, null)));
        show("all or nothing", inPlace || Arrays.stream(out).sum() == 0 && marks == 0 && source.digits == 0);
        int[] few = new int[1321];
        Throwable e = failure(() -> gpu.forEach(3000, i -> out[i] = i > 1330 ? 1 / few[0] : pick(few, i)));
        show("lowest index wins", name(e), e.getMessage());
        show("top frame of a bounds check", top(e, () -> pick(few, -1)));
        show("overflow uncaught", name(failure(() -> gpu.forEach(2, i -> out[i] = dive(new int[1])))));
        gpu.forEach(out.length, i -> out[i] = i % 7);
        show("usable afterwards", Arrays.stream(out).sum());
    }

    public static void main(String[] args) {
        try (Device gpu = Device.open()) {
            caught(gpu);
            uncaught(gpu);
        }
    }
}
