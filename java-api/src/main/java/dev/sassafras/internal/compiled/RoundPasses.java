package dev.sassafras.internal.compiled;

import dev.sassafras.internal.launch.InRounds;

/** A pass for each round. */
final class RoundPasses extends Passes {
    private final int rounds;

    RoundPasses(Run run, InRounds launch) {
        super(run);
        this.rounds = launch.rounds();
    }

    @Override
    void runAll() {
        int round = 0;
        while (round < rounds && step(round, launch.size())) {
            round++;
        }
    }
}
