// Runs many small scripts, each in a stack machine of its own with a private heap and quotas.
// A script that goes wrong ends with a ScriptError that is kept on its job; the others carry on.
import dev.sassafras.*;
import java.util.*;
import java.util.stream.*;

public class ScriptRunner {
    enum Op {
        PUSH,
        TEXT,
        LOAD,
        STORE,
        ADD,
        SUB,
        MUL,
        DIV,
        MOD,
        LESS,
        JUMP,
        UNLESS,
        CALL,
        RETURN,
        LIST,
        APPEND,
        AT,
        TABLE,
        BUMP
    }

    enum Fault {
        TYPE,
        ARITHMETIC,
        INDEX,
        FUEL,
        MEMORY,
        DEPTH
    }

    record Instruction(Op op, int operand, String text) {}

    record Script(String name, List<Instruction> code) {
        /** Words are OP or OP:operand; "@name" marks a place, and an operand "@name" refers to it. */
        static Script assemble(String name, String source) {
            Map<String, Integer> labels = new HashMap<>();
            List<String[]> words = new ArrayList<>();
            for (String word : source.strip().split("\\s+")) {
                if (word.startsWith("@")) labels.put(word, words.size());
                else words.add((word.contains(":") ? word : word + ":0").split(":"));
            }
            return new Script(
                    name,
                    words.stream()
                            .map(w -> w[0].equals("TEXT")
                                    ? new Instruction(Op.TEXT, 0, w[1])
                                    : new Instruction(
                                            Op.valueOf(w[0]),
                                            w[1].startsWith("@") ? labels.get(w[1]) : Integer.parseInt(w[1]),
                                            null))
                            .toList());
        }
    }

    sealed interface Value {
        String show();
    }

    record Num(long value) implements Value {
        public String show() {
            return Long.toString(value);
        }
    }

    record Text(String value) implements Value {
        public String show() {
            return value;
        }
    }

    record Seq(List<Value> items) implements Value {
        public String show() {
            return items.stream().map(Value::show).collect(Collectors.joining(",", "[", "]"));
        }
    }

    record Table(Map<Value, Long> counts) implements Value {
        public String show() {
            return counts.entrySet().stream()
                    .map(e -> e.getKey().show() + "=" + e.getValue())
                    .toList()
                    .toString();
        }
    }

    static final class ScriptError extends Exception {
        private static final long serialVersionUID = 1;
        final Fault fault;

        ScriptError(Fault fault, String message, Throwable cause) {
            super(message, cause);
            this.fault = fault;
        }
    }

    static final class Job implements Kernel {
        private static final int FUEL = 12_000, MAX_OBJECTS = 150, MAX_DEPTH = 40;

        private record Frame(int returnTo, Value[] locals) {}

        final Script script;
        final long argument;
        final List<Value> heap = new ArrayList<>();
        private final Deque<Value> stack = new ArrayDeque<>();
        private int pc, steps;
        String output;
        ScriptError error;

        Job(Script script, long argument) {
            this.script = script;
            this.argument = argument;
        }

        @Override
        public void gpuMethod() {
            try {
                output = interpret().show();
            } catch (ScriptError e) {
                error = e;
            } catch (ArithmeticException e) {
                error = fail(Fault.ARITHMETIC, "no such number", e);
            } catch (IndexOutOfBoundsException e) {
                error = fail(Fault.INDEX, e.getMessage(), e);
            } finally {
                stack.clear();
            }
        }

        private Value interpret() throws ScriptError {
            Deque<Frame> frames = new ArrayDeque<>();
            frames.push(new Frame(-1, new Value[] {new Num(argument), null, null}));
            while (!frames.isEmpty()) {
                if (++steps > FUEL) throw fail(Fault.FUEL, "out of fuel", null);
                Instruction next = script.code().get(pc++);
                switch (next.op()) {
                    case PUSH -> stack.push(new Num(next.operand()));
                    case TEXT -> stack.push(new Text(next.text()));
                    case LOAD -> stack.push(frames.element().locals()[next.operand()]);
                    case STORE -> frames.element().locals()[next.operand()] = stack.pop();
                    case JUMP -> pc = next.operand();
                    case UNLESS -> pc = pop(Num.class).value() == 0 ? next.operand() : pc;
                    case RETURN -> pc = frames.pop().returnTo();
                    case CALL -> {
                        if (frames.size() == MAX_DEPTH) throw fail(Fault.DEPTH, "calls nested too deeply", null);
                        frames.push(new Frame(pc, new Value[] {stack.pop(), null, null}));
                        pc = next.operand();
                    }
                    case LIST -> stack.push(allocate(new Seq(new ArrayList<>())));
                    case TABLE -> stack.push(allocate(new Table(new LinkedHashMap<>())));
                    case APPEND -> pop(Seq.class).items().add(stack.pop());
                    case AT ->
                        stack.push(pop(Seq.class)
                                .items()
                                .get(Math.toIntExact(pop(Num.class).value())));
                    case BUMP -> pop(Table.class).counts().merge(stack.pop(), 1L, Long::sum);
                    default -> stack.push(binary(next.op(), stack.pop()));
                }
            }
            return stack.pop();
        }

        private Value binary(Op op, Value right) throws ScriptError {
            if (op == Op.ADD && stack.peek() instanceof Text)
                return allocate(new Text(stack.pop().show() + right.show()));
            long a = pop(Num.class).value(), b = expect(Num.class, right).value();
            return new Num(
                    switch (op) {
                        case ADD -> Math.addExact(a, b);
                        case SUB -> Math.subtractExact(a, b);
                        case MUL -> Math.multiplyExact(a, b);
                        case DIV -> a / b;
                        case MOD -> Math.floorMod(a, b);
                        case LESS -> a < b ? 1 : 0;
                        default -> throw new AssertionError(op);
                    });
        }

        private Value allocate(Value value) throws ScriptError {
            if (heap.size() == MAX_OBJECTS) throw fail(Fault.MEMORY, "more than " + MAX_OBJECTS + " objects", null);
            heap.add(value);
            return value;
        }

        private <T extends Value> T pop(Class<T> type) throws ScriptError {
            return expect(type, stack.pop());
        }

        private <T extends Value> T expect(Class<T> type, Value value) throws ScriptError {
            if (!type.isInstance(value)) throw fail(Fault.TYPE, "cannot use " + value.show(), null);
            return type.cast(value);
        }

        private ScriptError fail(Fault fault, String what, Throwable cause) {
            return new ScriptError(fault, script.name() + "(" + argument + ") at " + (pc - 1) + ": " + what, cause);
        }

        String outcome() {
            return error == null ? output : error.getMessage() + (error.getCause() == null ? "" : " (has a cause)");
        }
    }

    private static final List<Script> SCRIPTS = List.of(
            Script.assemble(
                    "factorial",
                    "@f LOAD:0 UNLESS:@one LOAD:0 LOAD:0 PUSH:1 SUB CALL:@f MUL RETURN @one PUSH:1 RETURN"),
            Script.assemble("fibonacci", """
                    LOAD:0 PUSH:3 DIV STORE:0 @f LOAD:0 PUSH:2 LESS UNLESS:@more LOAD:0 RETURN
                    @more LOAD:0 PUSH:1 SUB CALL:@f LOAD:0 PUSH:2 SUB CALL:@f ADD RETURN"""),
            Script.assemble("residues", """
                    TABLE STORE:1 LOAD:0 PUSH:4 MUL STORE:0 @next LOAD:0 UNLESS:@done
                    TEXT:r LOAD:0 LOAD:0 MUL PUSH:11 MOD ADD LOAD:1 BUMP LOAD:0 PUSH:1 SUB STORE:0 JUMP:@next @done LOAD:1 RETURN"""),
            Script.assemble("shares", """
                    LIST STORE:1 TEXT:none LOAD:1 APPEND @next PUSH:5040 LOAD:0 DIV LOAD:1 APPEND LOAD:0 STORE:2
                    LOAD:0 PUSH:7 SUB STORE:0 LOAD:0 PUSH:0 LESS UNLESS:@next LOAD:2 PUSH:1 SUB LOAD:1 AT PUSH:2 MUL LOAD:1 APPEND LOAD:1 RETURN"""));

    public static void main(String[] args) {
        Random random = new Random(90210);
        List<Job> jobs = IntStream.range(0, 640)
                .mapToObj(i -> new Job(SCRIPTS.get(i % SCRIPTS.size()), random.nextInt(48)))
                .toList();
        try (Device gpu = Device.open()) {
            gpu.run(jobs);
        }
        jobs.stream()
                .collect(Collectors.groupingBy(
                        job -> job.error == null ? job.script.name() : job.error.fault.name(),
                        TreeMap::new,
                        Collectors.toList()))
                .forEach((group, members) -> System.out.println(group + " x" + members.size() + ", first: "
                        + members.get(0).outcome()));
        long checksum = 0;
        for (Job job : jobs)
            checksum = checksum * 1_000_003 + (job.outcome() + job.steps + new Seq(job.heap).show()).hashCode();
        System.out.println(jobs.stream().mapToLong(job -> job.steps).sum() + " steps, "
                + jobs.stream().mapToInt(job -> job.heap.size()).sum() + " objects");
        System.out.println("checksum " + Long.toHexString(checksum));
    }
}
