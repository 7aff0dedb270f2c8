package dev.sassafras.examples.llama;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The weights of a model of Llama's architecture. */
public record Model(Shape shape, Matrix embeddings, List<Layer> layers, float[] lastNorm, Matrix output) {
    /** Gives weights by their names in Hugging Face's files. */
    public interface Source {
        Matrix matrix(String name, int rows, int columns);

        float[] vector(String name, int length);
    }

    public record Layer(
            float[] attentionNorm,
            Matrix query,
            Matrix key,
            Matrix value,
            Matrix attended,
            float[] forwardNorm,
            Matrix gate,
            Matrix up,
            Matrix down) {}

    /**
     * Maps a folder as Hugging Face has it.
     *
     * @param quantises whether to round the matrices to 8 bits
     * @throws BadModelException if it is damaged, or of another architecture
     */
    public static Model load(Path folder, boolean quantises) throws IOException {
        return of(Shape.of(Json.read(folder.resolve("config.json"))), new Safetensors(folder, quantises));
    }

    public static Model of(Shape shape, Source source) {
        Matrix embeddings = source.matrix("model.embed_tokens.weight", shape.vocabulary(), shape.width());
        return new Model(
                shape,
                embeddings,
                IntStream.range(0, shape.layers())
                        .mapToObj(number -> layer("model.layers." + number + ".", shape, source))
                        .toList(),
                source.vector("model.norm.weight", shape.width()),
                shape.isTied() ? embeddings : source.matrix("lm_head.weight", shape.vocabulary(), shape.width()));
    }

    /** Of the matrices that are read for each token. */
    public long bytesAToken() {
        Stream<Matrix> inLayers = layers.stream()
                .flatMap(each ->
                        Stream.of(each.query, each.key, each.value, each.attended, each.gate, each.up, each.down));
        return inLayers.mapToLong(Matrix::sizeInBytes).sum() + output.sizeInBytes();
    }

    private static Layer layer(String prefix, Shape shape, Source source) {
        int width = shape.width();
        int queries = shape.heads() * shape.headWidth();
        int keys = shape.keyHeads() * shape.headWidth();
        return new Layer(
                source.vector(prefix + "input_layernorm.weight", width),
                source.matrix(prefix + "self_attn.q_proj.weight", queries, width),
                source.matrix(prefix + "self_attn.k_proj.weight", keys, width),
                source.matrix(prefix + "self_attn.v_proj.weight", keys, width),
                source.matrix(prefix + "self_attn.o_proj.weight", width, queries),
                source.vector(prefix + "post_attention_layernorm.weight", width),
                source.matrix(prefix + "mlp.gate_proj.weight", shape.innerWidth(), width),
                source.matrix(prefix + "mlp.up_proj.weight", shape.innerWidth(), width),
                source.matrix(prefix + "mlp.down_proj.weight", width, shape.innerWidth()));
    }
}
