package dev.sassafras.examples.llama;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sassafras.Half;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.StringJoiner;

/** Writes a folder as Hugging Face would, with seeded weights. */
final class TinyModel {
    static final String CONFIG = """
            {"model_type": "llama", "hidden_size": 64, "intermediate_size": 96, "num_hidden_layers": 2,
             "num_attention_heads": 4, "num_key_value_heads": 2, "vocab_size": 16, "rms_norm_eps": 1e-05,
             "tie_word_embeddings": false, "bos_token_id": 0, "eos_token_id": [0], "rope_theta": 500.0,
             "rope_scaling": {"rope_type": "llama3", "factor": 8.0, "low_freq_factor": 1.0, "high_freq_factor": 4.0,
                              "original_max_position_embeddings": 64}}
            """;
    private static final String TOKENIZER = """
            {"added_tokens": [{"id": 0, "content": "<s>"}], "normalizer": null, "decoder": {"type": "ByteLevel"},
             "pre_tokenizer": {"type": "Sequence", "pretokenizers": [{"type": "Digits", "individual_digits": true},
                                                                     {"type": "ByteLevel", "add_prefix_space": false}]},
             "model": {"type": "BPE", "merges": ["b c", ["a", "b"], "\\u0120 a", "1 2", "Ã ©", "a bc"],
                       "vocab": {"<s>": 0, "a": 1, "b": 2, "c": 3, "Ġ": 4, "1": 5, "2": 6, "Ã": 7, "©": 8, "\\"": 9,
                                 "bc": 10, "ab": 11, "Ġa": 12, "12": 13, "Ã©": 14, "abc": 15}}}
            """;

    private final Random random = new Random(1);
    private final StringJoiner header = new StringJoiner(",", "{", "}");
    private final ByteArrayOutputStream data = new ByteArrayOutputStream();

    private TinyModel() {}

    static Path writeTo(Path folder) throws IOException {
        Files.writeString(folder.resolve("config.json"), CONFIG);
        Files.writeString(folder.resolve("tokenizer.json"), TOKENIZER);
        Files.write(folder.resolve("model.safetensors"), new TinyModel().weights());
        return folder;
    }

    private byte[] weights() {
        add("model.embed_tokens", "BF16", 16, 64);
        for (String layer : new String[] {"model.layers.0.", "model.layers.1."}) {
            add(layer + "input_layernorm", "BF16", 64);
            add(layer + "self_attn.q_proj", "BF16", 64, 64);
            add(layer + "self_attn.k_proj", "F16", 32, 64);
            add(layer + "self_attn.v_proj", "BF16", 32, 64);
            add(layer + "self_attn.o_proj", "F16", 64, 64);
            add(layer + "post_attention_layernorm", "F16", 64);
            add(layer + "mlp.gate_proj", "BF16", 96, 64);
            add(layer + "mlp.up_proj", "BF16", 96, 64);
            add(layer + "mlp.down_proj", "BF16", 64, 96);
        }
        add("model.norm", "BF16", 64);
        add("lm_head", "BF16", 16, 64);
        byte[] text = (header + " ".repeat(-header.length() & 7)).getBytes(UTF_8);
        ByteBuffer file = ByteBuffer.allocate(Long.BYTES + text.length + data.size());
        return file.order(ByteOrder.LITTLE_ENDIAN)
                .putLong(text.length)
                .put(text)
                .put(data.toByteArray())
                .array();
    }

    private void add(String name, String type, int... shape) {
        int start = data.size();
        for (int left = Arrays.stream(shape).reduce(1, Math::multiplyExact); left > 0; left--) {
            float weight = (random.nextFloat() - 0.5f) / 2 + (shape.length == 1 ? 1 : 0);
            short bits = type.equals("F16") ? Half.floatToFloat16(weight) : Half.floatToBfloat16(weight);
            data.write(bits);
            data.write(bits >> Byte.SIZE);
        }
        header.add("\"%s.weight\": {\"dtype\": \"%s\", \"shape\": %s, \"data_offsets\": [%s, %s]}"
                .formatted(name, type, Arrays.toString(shape), start, data.size()));
    }
}
