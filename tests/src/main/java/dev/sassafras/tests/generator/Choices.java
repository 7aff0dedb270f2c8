package dev.sassafras.tests.generator;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;

/** One program's source of chance and of fresh names. */
final class Choices {
    private final SplittableRandom random;
    private int names;

    Choices(long seed) {
        random = new SplittableRandom(seed);
    }

    int between(int low, int high) {
        return random.nextInt(low, high + 1);
    }

    boolean percent(int chance) {
        return random.nextInt(100) < chance;
    }

    <T> T oneOf(List<T> options) {
        return options.get(random.nextInt(options.size()));
    }

    /** One of the words, which are separated by spaces. */
    String word(String words) {
        return oneOf(List.of(words.split(" ")));
    }

    String name(char letter) {
        return letter + "_" + ++names;
    }

    Menu menu() {
        return new Menu();
    }

    /** Ways to make some code, each with a weight. */
    final class Menu {
        private final List<Supplier<Code>> options = new ArrayList<>();

        Menu add(int weight, Supplier<Code> option) {
            for (int k = 0; k < weight; k++) {
                options.add(option);
            }
            return this;
        }

        Menu addIf(boolean possible, int weight, Supplier<Code> option) {
            return add(possible ? weight : 0, option);
        }

        Code pick() {
            return oneOf(options).get();
        }
    }
}
