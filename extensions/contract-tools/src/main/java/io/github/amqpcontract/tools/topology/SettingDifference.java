package io.github.amqpcontract.tools.topology;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One setting in which two declarations of a queue or exchange differ.
 *
 * @param first its value in the one, or {@link #NOT_SET}
 * @param refused whether the broker refuses the one declaration while the other exists. Otherwise it keeps what it has
 */
public record SettingDifference(String setting, String first, String second, boolean refused) {
    public static final String NOT_SET = "not set";

    /** The arguments that some supported version of RabbitMQ compares when something is declared again. */
    private static final Set<String> FROZEN = Set.of(
            "alternate-exchange",
            "x-consumer-disconnected-timeout",
            "x-consumer-timeout",
            "x-dead-letter-exchange",
            "x-dead-letter-routing-key",
            "x-dead-letter-strategy",
            "x-delayed-retry-max",
            "x-delayed-retry-min",
            "x-delayed-retry-type",
            "x-delivery-limit",
            "x-expires",
            "x-initial-cluster-size",
            "x-max-age",
            "x-max-in-memory-bytes",
            "x-max-in-memory-length",
            "x-max-length",
            "x-max-length-bytes",
            "x-max-priority",
            "x-member-placement-tag",
            "x-message-ttl",
            "x-overflow",
            "x-queue-leader-locator",
            "x-queue-master-locator",
            "x-queue-mode",
            "x-queue-type",
            "x-queue-version",
            "x-quorum-initial-group-size",
            "x-single-active-consumer",
            "x-stream-filter-size-bytes",
            "x-stream-max-segment-size-bytes");

    static Stream<SettingDifference> of(String setting, Object first, Object second) {
        return first.equals(second)
                ? Stream.empty()
                : Stream.of(new SettingDifference(setting, first.toString(), second.toString(), true));
    }

    static Stream<SettingDifference> ofArguments(Map<String, JsonNode> first, Map<String, JsonNode> second) {
        Map<String, String> one = ArgumentTables.spelled(first);
        Map<String, String> other = ArgumentTables.spelled(second);
        return Stream.concat(one.keySet().stream(), other.keySet().stream())
                .distinct()
                .sorted()
                .map(name -> new SettingDifference(
                        name,
                        one.getOrDefault(name, NOT_SET),
                        other.getOrDefault(name, NOT_SET),
                        FROZEN.contains(name)))
                .filter(difference -> !difference.first.equals(difference.second));
    }
}
