package io.github.amqpcontract.tools.drift;

import io.github.amqpcontract.tools.drift.QueueUse.Role;
import java.util.List;
import java.util.Optional;

/** Finds the messages that the broker keeps because it cannot pass them on. No count in AMQP shows them. */
record HeldDrift(FoundQueues found, List<BrokerPolicy> policies, CurlCommands commands) {
    Optional<DriftFinding> awaitingTarget(QueueUse use) {
        long held = found.held(use.name());
        if (held == 0) {
            return Optional.empty();
        }
        BrokerPolicy current = BrokerPolicy.applying(policies, use.queue()).stream()
                .filter(policy -> !policy.operator())
                .findFirst()
                .orElseGet(BrokerPolicy::none);
        return finding(
                use,
                held,
                "that it cannot pass on, because a queue or a binding is missing, or a queue is full. Mend that first."
                        + " The broker tries again every three minutes, and the command makes it look for a route now.",
                commands.retryHeld(current, use.queue()));
    }

    Optional<DriftFinding> stranded(QueueUse use) {
        long stranded = use.is(Role.STRANDED) ? found.messages(use.name()) : 0;
        return stranded == 0
                ? Optional.empty()
                : finding(
                        use,
                        stranded,
                        "that could not be routed, because a policy replaced the key or the route's own queue was missing."
                                + " Mend that first, and then send them on with your contract's class for CLASS.",
                        "amqp-contract renew CLASS");
    }

    private static Optional<DriftFinding> finding(QueueUse use, long count, String why, String remedy) {
        String kind = switch (use.role()) {
            case WORK, STORE -> "dead-lettered";
            case WAIT -> "retried";
            default -> "delayed";
        };
        return Optional.of(new DriftFinding(
                "held",
                DriftFinding.QUEUE,
                use.name(),
                "The queue \"" + use.name() + "\" holds " + count + " " + kind
                        + (count == 1 ? " message " : " messages ") + why,
                remedy));
    }
}
