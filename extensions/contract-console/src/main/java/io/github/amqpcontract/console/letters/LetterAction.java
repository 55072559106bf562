package io.github.amqpcontract.console.letters;

import java.util.ArrayList;
import java.util.List;

/** A replay or a discard that someone asked for, and how far it has got. All its state is guarded by its monitor. */
public final class LetterAction {
    /** The problems say why letters stayed. */
    public record ActionView(int id, String verb, int letters, long removed, boolean ended, List<String> problems) {}

    private static final int MAX_PROBLEMS = 10;

    private final int id;
    private final String verb;
    private final int letters;
    private final List<String> problems = new ArrayList<>();
    private long removed;
    private boolean ended;

    /** @param verb in the past tense */
    LetterAction(int id, String verb, int letters) {
        this.id = id;
        this.verb = verb;
        this.letters = letters;
    }

    synchronized void removedOne() {
        removed++;
    }

    synchronized void problem(String text) {
        if (problems.size() < MAX_PROBLEMS) {
            problems.add(text);
        }
    }

    synchronized void end() {
        if (removed < letters && problems.isEmpty()) {
            problems.add((letters - removed) + " had already left the queue.");
        }
        ended = true;
    }

    synchronized ActionView view() {
        return new ActionView(id, verb, letters, removed, ended, List.copyOf(problems));
    }
}
