package dev.sassafras.examples.llama;

import static dev.sassafras.examples.llama.Vector.GROUP;

import dev.sassafras.Device;
import dev.sassafras.Recording;
import dev.sassafras.Resident;

/**
 * Runs a model on one text, a token at a time. The launches for a token are recorded once, and all data stays on the
 * device. Every sum has a fixed order, so all devices give the same bits.
 */
public final class Decoder implements AutoCloseable {
    private final Device device;
    private final Model model;
    private final int context;

    // These two are not kept, so each replay takes them anew.
    private final float[] embedding;
    private final int[] length = new int[1];

    private final Attention attention;
    private final float[] state;
    private final float[] squares;
    private final Vector normalised;
    private final Vector attended;
    private final float[] gate;
    private final Vector inner;
    private final float[] logits;

    private final Resident weights;
    private final Resident work;
    private final Recording reading;
    private final Recording predicting;

    /** The context is the most tokens that the text may have. */
    public Decoder(Device device, Model model, int context) {
        Shape shape = model.shape();
        this.device = device;
        this.model = model;
        this.context = context;
        this.embedding = new float[shape.width()];
        this.attention = new Attention(shape, context);
        this.state = new float[shape.width()];
        this.squares = new float[shape.width() / GROUP];
        this.normalised = new Vector(shape.width());
        this.attended = new Vector(attention.query.length);
        this.gate = new float[shape.innerWidth()];
        this.inner = new Vector(shape.innerWidth());
        this.logits = new float[shape.vocabulary()];
        this.weights = device.keep(model.layers(), model.lastNorm(), model.output());
        this.work = device.keep(attention, state, squares, normalised, attended, gate, inner, logits);
        this.reading = device.record();
        this.predicting = device.record();

        begin(embedding, state, length, attention.position);
        for (int number = 0; number < shape.layers(); number++) {
            recordLayer(number, model.layers().get(number));
        }
        normalise(predicting, model.lastNorm());
        model.output().multiply(predicting, normalised, logits, false);
    }

    public boolean isFull() {
        return length[0] == context;
    }

    /** Appends a token to the text. */
    public void read(int token) {
        if (isFull()) {
            throw new IllegalStateException("The text has more than " + context + " tokens");
        } else if (token < 0 || token >= logits.length) {
            throw new IllegalArgumentException("The model has no token " + token);
        }
        model.embeddings().copyRow(token, embedding);
        reading.replay();
        length[0]++;
    }

    /** Returns the token that is likeliest to come next. */
    public int predict() {
        float[] scores = logits;
        predicting.replay();
        return device.reduceInt(scores.length, 0, token -> token, (a, b) -> scores[b] > scores[a] ? b : a);
    }

    /** Returns the score that the last prediction gave each token. */
    public float[] logits() {
        work.download(logits);
        return logits.clone();
    }

    @Override
    public void close() {
        reading.close();
        predicting.close();
        work.close();
        weights.close();
    }

    private void begin(float[] from, float[] to, int[] count, int[] position) {
        reading.forEach(to.length, i -> {
            to[i] = from[i];
            if (i == 0) {
                position[0] = count[0];
            }
        });
    }

    private void recordLayer(int number, Model.Layer layer) {
        normalise(reading, layer.attentionNorm());
        layer.query().multiply(reading, normalised, attention.query, false);
        layer.key().multiply(reading, normalised, attention.key, false);
        layer.value().multiply(reading, normalised, attention.value, false);
        attention.attend(reading, number, attended.values());
        prepare(reading, attended);
        layer.attended().multiply(reading, attended, state, true);

        normalise(reading, layer.forwardNorm());
        layer.gate().multiply(reading, normalised, gate, false);
        layer.up().multiply(reading, normalised, inner.values(), false);
        open(gate, inner.values());
        prepare(reading, inner);
        layer.down().multiply(reading, inner, state, true);
    }

    /** Divides the state by its root mean square. */
    private void normalise(Recording step, float[] gains) {
        float[] x = state;
        float[] sums = squares;
        float[] out = normalised.values();
        float epsilon = model.shape().epsilon();
        step.forEach(sums.length, group -> {
            float sum = 0;
            for (int k = 0; k < GROUP; k++) {
                sum += x[group * GROUP + k] * x[group * GROUP + k];
            }
            sums[group] = sum;
        });
        step.forEach(x.length, i -> {
            float total = 0;
            for (float sum : sums) {
                total += sum;
            }
            out[i] = gains[i] * (x[i] / (float) Math.sqrt(total / x.length + epsilon));
        });
        prepare(step, normalised);
    }

    /** Multiplies each value by its gate's SiLU. */
    private void open(float[] gates, float[] values) {
        reading.forEach(values.length, i -> values[i] *= gates[i] / (1 + (float) StrictMath.exp(-gates[i])));
    }

    private void prepare(Recording step, Vector vector) {
        if (model.output() instanceof ByteMatrix) {
            vector.quantise(step);
        }
    }
}
