package dev.sassafras.examples.llama;

import dev.sassafras.Recording;

/** Lets a token look at those before it. It holds each layer's keys and values for all of them. */
final class Attention {
    final float[] query;
    final float[] key;
    final float[] value;
    /** The token's place in the text. */
    final int[] position = new int[1];

    private final int heads;
    private final int keyHeads;
    private final int headWidth;
    private final int context;
    private final float[] cosines;
    private final float[] sines;
    private final float[][] keys;
    private final float[][] values;
    private final float[] scores;
    private final float[] bestScores;

    Attention(Shape shape, int context) {
        this.heads = shape.heads();
        this.keyHeads = shape.keyHeads();
        this.headWidth = shape.headWidth();
        this.context = context;
        this.query = new float[heads * headWidth];
        this.key = new float[keyHeads * headWidth];
        this.value = new float[key.length];
        this.keys = new float[shape.layers()][context * key.length];
        this.values = new float[shape.layers()][context * key.length];
        this.scores = new float[heads * context];
        this.bestScores = new float[heads];
        int pairs = headWidth / 2;
        this.cosines = new float[context * pairs];
        this.sines = new float[context * pairs];
        for (int i = 0; i < cosines.length; i++) {
            float angle = i / pairs * shape.frequencies()[i % pairs];
            cosines[i] = (float) StrictMath.cos(angle);
            sines[i] = (float) StrictMath.sin(angle);
        }
    }

    /** Records the way from the token's query, key and value to the mixture of all values. */
    void attend(Recording step, int layer, float[] out) {
        float[] allKeys = keys[layer];
        float[] allValues = values[layer];
        int sharers = heads / keyHeads;
        float scale = (float) (1 / Math.sqrt(headWidth));
        step.forEach(headWidth / 2, heads, (pair, head) -> {
            turn(query, head * headWidth, query, head * headWidth, pair);
            if (head < keyHeads) {
                int place = position[0] * key.length + head * headWidth;
                turn(key, head * headWidth, allKeys, place, pair);
                allValues[place + 2 * pair] = value[head * headWidth + 2 * pair];
                allValues[place + 2 * pair + 1] = value[head * headWidth + 2 * pair + 1];
            }
        });
        step.forEach(context, heads, (token, head) -> {
            if (token <= position[0]) {
                int place = token * key.length + head / sharers * headWidth;
                float sum = 0;
                for (int k = 0; k < headWidth; k++) {
                    sum += query[head * headWidth + k] * allKeys[place + k];
                }
                scores[head * context + token] = sum * scale;
            }
        });
        step.forEach(heads, head -> {
            float best = Float.NEGATIVE_INFINITY;
            for (int token = 0; token <= position[0]; token++) {
                best = Math.max(best, scores[head * context + token]);
            }
            bestScores[head] = best;
        });
        step.forEach(context, heads, (token, head) -> {
            if (token <= position[0]) {
                int place = head * context + token;
                scores[place] = (float) StrictMath.exp(scores[place] - bestScores[head]);
            }
        });
        step.forEach(headWidth, heads, (k, head) -> {
            float sum = 0;
            float total = 0;
            for (int token = 0; token <= position[0]; token++) {
                float weight = scores[head * context + token];
                sum += weight * allValues[token * key.length + head / sharers * headWidth + k];
                total += weight;
            }
            out[head * headWidth + k] = sum / total;
        });
    }

    /** Turns an element of a head's first half and its partner in the second by an angle that tells the position. */
    private void turn(float[] from, int start, float[] to, int place, int pair) {
        int pairs = headWidth / 2;
        float cosine = cosines[position[0] * pairs + pair];
        float sine = sines[position[0] * pairs + pair];
        float first = from[start + pair];
        float second = from[start + pairs + pair];
        to[place + pair] = first * cosine - second * sine;
        to[place + pairs + pair] = second * cosine + first * sine;
    }
}
