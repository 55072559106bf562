package io.github.amqpcontract.bench.measure;

import io.github.amqpcontract.bench.measure.AlternatingRounds.Trial;
import java.util.LinkedHashMap;
import java.util.Map;

/** A row's trials by name, in the order in which they were given. */
public final class Rivals {
    private final Map<String, Trial<RoundSample>> trials = new LinkedHashMap<>();

    private Rivals() {}

    public static Rivals ours(Trial<RoundSample> trial) {
        return new Rivals().and("Ours", trial);
    }

    public Rivals and(String name, Trial<RoundSample> trial) {
        trials.put(name, trial);
        return this;
    }

    public Map<String, Trial<RoundSample>> byName() {
        return new LinkedHashMap<>(trials);
    }
}
