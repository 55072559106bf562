package io.github.amqpcontract.tools.drift;

import io.github.amqpcontract.Queue;
import io.github.amqpcontract.tools.management.ManagementReader;
import java.io.IOException;
import java.util.List;

/** Names the policies that a queue would lose by being replaced. */
public final class PolicyNames {
    private PolicyNames() {}

    /** Each as {@code policy "name"} or {@code operator policy "name"}. */
    public static List<String> applyingOnlyTo(ManagementReader reader, Queue old, Queue successor)
            throws IOException, InterruptedException {
        List<BrokerPolicy> policies = BrokerPolicy.read(reader);
        List<BrokerPolicy> kept = BrokerPolicy.applying(policies, successor);
        return BrokerPolicy.applying(policies, old).stream()
                .filter(policy -> !kept.contains(policy))
                .map(BrokerPolicy::describe)
                .toList();
    }
}
