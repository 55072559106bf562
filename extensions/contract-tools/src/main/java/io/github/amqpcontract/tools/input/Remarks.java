package io.github.amqpcontract.tools.input;

import io.github.amqpcontract.ContractError.Problem;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Collects what there is to say about a document, by place. For one thread. */
public final class Remarks {
    private static final int MOST = 200;
    private static final int LONGEST = 1_000;

    private final boolean partial;
    private final Set<Problem> notes = new LinkedHashSet<>();
    private final Set<Problem> problems = new LinkedHashSet<>();

    public Remarks(boolean partial) {
        this.partial = partial;
    }

    /** The document leaves something out, and a default stands in. */
    public void note(DocumentNode at, String message) {
        add(notes, at, message);
    }

    /** A contract cannot say this. The caller goes on as {@code instead} describes, which counts only if the user allows it. */
    public void inexpressible(DocumentNode at, String message, String instead) {
        add(
                partial ? notes : problems,
                at,
                partial ? message + " So " + instead + "." : message + " With the option partial, " + instead + ".");
    }

    private static void add(Set<Problem> list, DocumentNode at, String message) {
        if (list.size() < MOST) {
            list.add(problem(at.place(), message));
        } else if (list.size() == MOST) {
            list.add(Problem.of("#", "There is more to say than these " + MOST + " remarks."));
        }
    }

    static Problem problem(String place, String message) {
        return Problem.of(shorten(place), shorten(message));
    }

    private static String shorten(String text) {
        return text.length() > LONGEST ? text.substring(0, LONGEST) + "..." : text;
    }

    public List<Problem> notes() {
        return List.copyOf(notes);
    }

    public List<Problem> problems() {
        return List.copyOf(problems);
    }
}
