package io.github.amqpcontract.tools;

import io.github.amqpcontract.Contract;
import java.util.List;

final class Diffs {
    private Diffs() {}

    static List<Change> between(Contract before, Contract after) {
        return Baseline.parse(AsyncApi.of(before).json().getOrThrow())
                .getOrThrow()
                .diff(after)
                .getOrThrow();
    }

    static String brief(Change change) {
        return (change.isBreaking() ? "" : "warning ") + change.kind() + " " + change.where() + ": "
                + String.join(", ", change.affected());
    }
}
