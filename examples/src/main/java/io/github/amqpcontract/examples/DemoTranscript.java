package io.github.amqpcontract.examples;

import java.io.PrintStream;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Prints what happens in a demo, and checks that it is what should have. Thread-safe. */
final class DemoTranscript {
    private final PrintStream out;
    private final List<String> told = new CopyOnWriteArrayList<>();

    DemoTranscript(PrintStream out) {
        this.out = out;
    }

    void tell(String line) {
        told.add(line);
        out.println(line);
    }

    void check(String... expected) {
        if (!told.equals(List.of(expected))) {
            throw new IllegalStateException("The transcript should have been:\n" + String.join("\n", expected));
        }
        out.println("All as expected.");
    }
}
