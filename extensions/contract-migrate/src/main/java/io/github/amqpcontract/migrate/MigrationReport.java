package io.github.amqpcontract.migrate;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a {@link Migration} would do or has done, in sentences for a person. Immutable. */
public final class MigrationReport {
    private final List<String> steps;
    private final List<String> notes;

    MigrationReport(List<String> steps, List<String> notes) {
        this.steps = List.copyOf(steps);
        this.notes = notes.stream().distinct().toList();
    }

    /** The changes to the broker, in order. There are none if nothing is left to do. */
    public List<String> steps() {
        return steps;
    }

    /** What needs a look: bindings and policies that are not the contract's, and whatever stays on the broker. */
    public List<String> notes() {
        return notes;
    }

    /** One sentence on each line. */
    @Override
    public String toString() {
        return Stream.concat(steps.stream(), notes.stream()).collect(Collectors.joining("\n"));
    }
}
