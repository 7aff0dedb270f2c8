package dev.sassafras.examples.llama;

import static dev.sassafras.examples.EveryDevice.onEveryDevice;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sassafras.Device;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

class LlamaTest {
    private static final List<Integer> TEXT = List.of(0, 15, 4, 1, 9, 3, 3, 12, 7, 2, 14, 6);
    /** What transformers 5.17 gives after that text, in {@code float32}. */
    private static final float[] LOGITS = {
        0.38779f, 0.32836f, 1.654f, -0.11218f, 0.15246f, -1.43775f, 0.34717f, -0.95284f, 0.76898f, 1.51585f, 0.52212f,
        -2.27968f, -0.48437f, -0.46893f, 1.56996f, 0.20134f
    };

    private Path folder;

    @BeforeEach
    void writeModel(@TempDir Path empty) throws IOException {
        folder = TinyModel.writeTo(empty);
    }

    private static float[] logits(Device device, Model model) {
        try (Decoder decoder = new Decoder(device, model, TEXT.size())) {
            TEXT.forEach(decoder::read);
            int likeliest = decoder.predict();
            float[] logits = decoder.logits();
            for (float logit : logits) {
                assertTrue(logit <= logits[likeliest]);
            }
            assertThrows(IllegalStateException.class, () -> decoder.read(1));
            return logits;
        }
    }

    private Stream<DynamicTest> agreesWithin(float tolerance, boolean quantises) throws IOException {
        Model model = Model.load(folder, quantises);
        try (Device jvm = Device.open("jvm")) {
            float[] expected = logits(jvm, model);
            assertArrayEquals(LOGITS, expected, tolerance);
            return onEveryDevice(device -> assertArrayEquals(expected, logits(device, model)));
        }
    }

    @TestFactory
    Stream<DynamicTest> sixteenBitsGiveTheLogitsOfTransformers() throws IOException {
        return agreesWithin(2e-5f, false);
    }

    @TestFactory
    Stream<DynamicTest> eightBitsComeClose() throws IOException {
        return agreesWithin(0.08f, true);
    }

    @Test
    void anAnswerIsPrintedAndEndsWithItsLimitOrItsLastToken() throws IOException {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        try (Device jvm = Device.open("jvm")) {
            assertEquals(List.of(2), new Chat(folder, false).answer(jvm, TEXT, 1, new PrintStream(text)));
            Files.writeString(folder.resolve("config.json"), TinyModel.CONFIG.replace("[0]", "2"));
            assertEquals(List.of(), new Chat(folder, false).answer(jvm, TEXT, 9, new PrintStream(text)));
        }
        assertEquals("b", text.toString(UTF_8));
    }

    @Test
    void theEarliestMergeComesFirstAndNoneCrossesAWord() throws IOException {
        Tokenizer tokenizer = new Tokenizer(folder);
        List<Integer> tokens = tokenizer.encode("abc ab12é\"");
        assertEquals(List.of(15, 4, 11, 5, 6, 14, 9), tokens);
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        tokens.forEach(token -> text.writeBytes(tokenizer.decode(token)));
        assertEquals("abc ab12é\"", text.toString(UTF_8));
        assertEquals(List.of(0, 11), new Chat(folder, false).prompt("ab"));
    }

    private void assertRefused(String words) {
        String message = assertThrows(BadModelException.class, () -> new Chat(folder, false))
                .getMessage();
        assertTrue(message.contains(words), message);
    }

    @Test
    void aFileThatIsCutShortIsNamed() throws IOException {
        for (String name : List.of("tokenizer.json", "model.safetensors", "config.json")) {
            byte[] whole = Files.readAllBytes(folder.resolve(name));
            for (int length : new int[] {0, 5, 100, whole.length - 2}) {
                Files.write(folder.resolve(name), Arrays.copyOf(whole, length));
                assertRefused(name + " is cut short");
            }
        }
    }

    @Test
    void anotherArchitectureIsRefused() throws IOException {
        String[][] changes = {
            {"\"llama\"", "\"gpt2\"", "model_type is gpt2"},
            {"\"llama3\"", "\"yarn\"", "rope_type is yarn"},
            {"\"hidden_size\"", "\"n_embd\"", "hidden_size is missing"},
            {"96", "128", "gate_proj.weight has the shape [96, 64]"},
            {"layers\": 2", "layers\": 3", "model.layers.2."},
            {"value_heads\": 2", "value_heads\": 3", "num_key_value_heads"}
        };
        for (String[] change : changes) {
            Files.writeString(folder.resolve("config.json"), TinyModel.CONFIG.replace(change[0], change[1]));
            assertRefused(change[2]);
        }
    }
}
