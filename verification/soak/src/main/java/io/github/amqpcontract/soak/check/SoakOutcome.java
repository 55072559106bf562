package io.github.amqpcontract.soak.check;

import java.util.List;

/**
 * What a checker found.
 *
 * @param confirmed publishes that returned Ok and calls that were answered, or transfers that were committed
 * @param ambiguous publishes and calls that failed but may have been delivered, or commits that went unanswered
 * @param lost confirmed messages that were neither handled nor dead-lettered with a reason
 * @param repeated times that a message was handled or dead-lettered after the first
 * @param healthyDead messages that were dead-lettered for a reason that their handler did not give
 * @param notes figures for the report
 * @param violations broken promises, losses included; the run fails if there is one
 */
public record SoakOutcome(
        long confirmed,
        long ambiguous,
        long lost,
        long repeated,
        long healthyDead,
        List<String> notes,
        List<String> violations) {}
