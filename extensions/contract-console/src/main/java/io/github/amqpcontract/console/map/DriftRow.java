package io.github.amqpcontract.console.map;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.console.look.BackgroundLook;
import io.github.amqpcontract.tools.ManagementApi;
import java.time.Duration;
import java.util.List;

/** One way in which the broker differs from the contract. */
public record DriftRow(String kind, String resource, String name, String description, String remedy) {
    public static BackgroundLook<List<DriftRow>> watch(Contract contract, ManagementApi management) {
        return new BackgroundLook<>(
                Duration.ofSeconds(30),
                () -> management
                        .drift(contract)
                        .map(found -> found.stream()
                                .map(drift -> new DriftRow(
                                        drift.kind(),
                                        drift.resource(),
                                        drift.name(),
                                        drift.description(),
                                        drift.remedy()))
                                .toList()));
    }
}
