package dev.sassafras.examples.llama;

import dev.sassafras.Device;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Answers a prompt with a model of Llama's architecture, always taking the likeliest token. */
public final class Chat {
    private static final int MOST_TOKENS = 256;
    private static final String SYSTEM = "You are a helpful AI assistant";

    private final Model model;
    private final Tokenizer tokenizer;
    private final Json config;

    Chat(Path folder, boolean quantises) throws IOException {
        this.model = Model.load(folder, quantises);
        this.tokenizer = new Tokenizer(folder);
        this.config = Json.read(folder.resolve("config.json"));
    }

    public static void main(String[] args) throws IOException {
        if (args.length != 3 || !List.of("16", "8").contains(args[1]) || args[2].isEmpty()) {
            System.err.println("usage: Chat FOLDER 16|8 PROMPT");
            System.exit(2);
        }
        try (Device device = Device.open()) {
            Chat chat = new Chat(Path.of(args[0]), args[1].equals("8"));
            long start = System.nanoTime();
            List<Integer> prompt = chat.prompt(args[2]);
            int count = chat.answer(device, prompt, MOST_TOKENS, System.out).size();
            double seconds = (System.nanoTime() - start) / 1e9;
            System.out.printf(
                    Locale.ROOT,
                    "%n%n%d tokens read and %d written in %.1f s on %s%n",
                    prompt.size(),
                    count,
                    seconds,
                    device);
        } catch (BadModelException | NoSuchFileException e) {
            System.err.println("error: " + e.getMessage() + (e instanceof NoSuchFileException ? " is missing" : ""));
            System.exit(1);
        }
    }

    /** In the form ChatML if the model has its tokens; any other model just continues the text. */
    List<Integer> prompt(String text) {
        Integer start = tokenizer.special("<|im_start|>");
        Integer end = tokenizer.special("<|im_end|>");
        List<Integer> tokens = new ArrayList<>();
        if (start == null || end == null) {
            tokens.addAll(tokensNamed("bos_token_id"));
            tokens.addAll(tokenizer.encode(text));
            return tokens;
        }
        for (String message : List.of("system\n" + SYSTEM, "user\n" + text)) {
            tokens.add(start);
            tokens.addAll(tokenizer.encode(message));
            tokens.add(end);
            tokens.addAll(tokenizer.encode("\n"));
        }
        tokens.add(start);
        tokens.addAll(tokenizer.encode("assistant\n"));
        return tokens;
    }

    /** Prints each token as it comes, and returns them all. */
    List<Integer> answer(Device device, List<Integer> prompt, int mostTokens, PrintStream out) {
        List<Integer> ends = tokensNamed("eos_token_id");
        List<Integer> answer = new ArrayList<>();
        try (Decoder decoder = new Decoder(device, model, prompt.size() + mostTokens)) {
            prompt.forEach(decoder::read);
            for (int token; !decoder.isFull() && !ends.contains(token = decoder.predict()); decoder.read(token)) {
                answer.add(token);
                out.writeBytes(tokenizer.decode(token));
                out.flush();
            }
        }
        return answer;
    }

    private List<Integer> tokensNamed(String name) {
        Json named = config.get(name).or(List.of());
        List<Json> all = named.value() instanceof List ? named.items() : List.of(named);
        return all.stream().map(token -> (int) token.number()).toList();
    }
}
