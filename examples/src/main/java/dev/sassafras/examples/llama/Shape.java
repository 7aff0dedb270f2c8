package dev.sassafras.examples.llama;

/**
 * The sizes of a model of Llama's architecture.
 *
 * @param width of the vector that goes through the layers
 * @param innerWidth of a layer's feed-forward network
 * @param keyHeads how many heads of keys and values the heads of queries share
 * @param frequencies for each pair of a head's elements, by what angle a position turns it
 * @param isTied whether the embeddings also give the output
 */
public record Shape(
        int width,
        int innerWidth,
        int layers,
        int heads,
        int keyHeads,
        float[] frequencies,
        int vocabulary,
        float epsilon,
        boolean isTied) {

    public int headWidth() {
        return 2 * frequencies.length;
    }

    public static float[] frequencies(int headWidth, double theta) {
        float[] frequencies = new float[headWidth / 2];
        for (int pair = 0; pair < frequencies.length; pair++) {
            frequencies[pair] = (float) StrictMath.pow(theta, -2.0 * pair / headWidth);
        }
        return frequencies;
    }

    /** From Hugging Face's {@code config.json}. */
    static Shape of(Json config) {
        require(config.get("model_type"), "llama");
        require(config.get("hidden_act").or("silu"), "silu");
        require(config.get("attention_bias").or(false), false);
        require(config.get("mlp_bias").or(false), false);
        int width = size(config.get("hidden_size"), Vector.GROUP);
        int heads = size(config.get("num_attention_heads"), 1);
        Json keyHeads = config.get("num_key_value_heads").or(heads);
        Json headWidth = config.get("head_dim").or(width / heads);
        if (heads % size(keyHeads, 1) != 0) {
            throw keyHeads.unsupported();
        } else if (heads * size(headWidth, 2) % Vector.GROUP != 0) {
            throw headWidth.unsupported();
        }
        Json rope = config.get("rope_parameters").or(config.get("rope_scaling"));
        double theta =
                rope.get("rope_theta").or(config.get("rope_theta")).or(10_000).number();
        return new Shape(
                width,
                size(config.get("intermediate_size"), Vector.GROUP),
                size(config.get("num_hidden_layers"), 1),
                heads,
                size(keyHeads, 1),
                scaled(frequencies(size(headWidth, 2), theta), rope),
                size(config.get("vocab_size"), 1),
                (float) config.get("rms_norm_eps").or(1e-6).number(),
                config.get("tie_word_embeddings").is(true));
    }

    /** Llama 3.1 and its successors slow the slowest turns, for longer texts. */
    private static float[] scaled(float[] frequencies, Json rope) {
        Json type = rope.get("rope_type").or(rope.get("type")).or("default");
        if (!type.is("default")) {
            require(type, "llama3");
            double low = rope.get("low_freq_factor").number();
            double high = rope.get("high_freq_factor").number();
            for (int pair = 0; pair < frequencies.length; pair++) {
                double turns =
                        rope.get("original_max_position_embeddings").number() * frequencies[pair] / (2 * Math.PI);
                double kept = Math.max(0, Math.min(1, (turns - low) / (high - low)));
                frequencies[pair] *=
                        (float) (kept + (1 - kept) / rope.get("factor").number());
            }
        }
        return frequencies;
    }

    private static int size(Json json, int unit) {
        if (json.number() < 1 || json.number() > 1 << 24 || json.number() % unit != 0) {
            throw json.unsupported();
        }
        return (int) json.number();
    }

    private static void require(Json json, Object wanted) {
        if (!json.is(wanted)) {
            throw json.unsupported();
        }
    }
}
