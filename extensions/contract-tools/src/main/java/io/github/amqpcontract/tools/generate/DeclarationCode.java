package io.github.amqpcontract.tools.generate;

import com.palantir.javapoet.CodeBlock;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.wire.Arguments;
import io.github.amqpcontract.wire.ExchangeTypes;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** The expressions that make exchanges and queues, as a person would write them. */
final class DeclarationCode {
    private static final Map<String, String> DURATIONS =
            Map.of(Arguments.MESSAGE_TTL, "messageTtl", Arguments.EXPIRES, "expires");
    private static final Map<String, String> COUNTS = Map.of(
            Arguments.MAX_LENGTH, "maxLength",
            Arguments.MAX_LENGTH_BYTES, "maxLengthBytes",
            Arguments.MAX_PRIORITY, "maxPriority",
            Arguments.DELIVERY_LIMIT, "deliveryLimit");

    private DeclarationCode() {}

    /** The function gives the field of an exchange that is declared above this one. */
    static CallChain exchange(Exchange exchange, Function<String, Optional<String>> fields) {
        CallChain code = ExchangeTypes.routesByKey(exchange)
                        || Set.of(ExchangeTypes.FANOUT, ExchangeTypes.HEADERS).contains(exchange.type())
                ? new CallChain("$T.$L($S)", Exchange.class, exchange.type(), exchange.name())
                : new CallChain("$T.ofType($S, $S)", Exchange.class, exchange.name(), exchange.type());
        code.addIf(exchange.isExisting(), "existing()");
        code.addIf(!exchange.isDurable(), "durable(false)");
        code.addIf(exchange.isAutoDelete(), "autoDelete()");
        code.addIf(exchange.isInternal(), "internal()");
        exchange.arguments()
                .forEach((name, value) -> Optional.of(name)
                        .filter(Arguments.ALTERNATE_EXCHANGE::equals)
                        .flatMap(unused -> fields.apply(value.toString()))
                        .ifPresentOrElse(
                                field -> code.add("alternate($N)", field),
                                () -> code.add("argument($S, $L)", name, literal(value))));
        return code;
    }

    static CallChain queue(Queue queue, Function<String, String> exchanges) {
        CallChain code = new CallChain(
                "$T.$L($S)", Queue.class, queue.isPerInstance() ? "perInstance" : queue.type(), queue.name());
        code.addIf(
                !queue.partitions().isEmpty(),
                "partitions($L)",
                queue.partitions().size());
        code.addIf(queue.isExisting(), "existing()");
        code.addIf(!queue.isDurable() && !queue.isPerInstance(), "durable(false)");
        code.addIf(queue.isAutoDelete() && !queue.isPerInstance(), "autoDelete()");
        queue.arguments().forEach((name, value) -> argument(name, value, code));
        if (queue.retry().maxRetries() > 0) {
            code.add("retry($L)", retry(queue.retry()));
        }
        code.addIf(queue.dropsPoison() && !queue.isPerInstance(), "dropPoison()");
        if (queue.equals(queue.deadLetterQueue())) {
            code.add("deadLetterQueue()");
        } else {
            queue.deadLetterExchange()
                    .filter(exchange -> !ExchangeTypes.isUnknown(exchange))
                    .ifPresent(exchange -> code.add(
                            "deadLetter($N$L)",
                            exchanges.apply(exchange.name()),
                            queue.deadLetterKey()
                                    .map(key -> CodeBlock.of(", $S", key))
                                    .orElse(CodeBlock.of(""))));
        }
        return code;
    }

    private static void argument(String name, Object value, CallChain code) {
        if (value instanceof Long millis && DURATIONS.containsKey(name)) {
            code.add("$L($L)", DURATIONS.get(name), duration(Duration.ofMillis(millis)));
        } else if (value instanceof Long count
                && COUNTS.containsKey(name)
                && (count == count.intValue() || name.startsWith(Arguments.MAX_LENGTH))) {
            code.add("$L($L)", COUNTS.get(name), literal(value));
        } else if (name.equals(Arguments.MAX_AGE) && value.toString().matches("[1-9]\\d{0,11}s")) {
            code.add("maxAge($L)", duration(Duration.parse("PT" + value)));
        } else if (name.equals(Arguments.OVERFLOW)
                && (value.equals(Arguments.DROP_HEAD) || value.equals(Arguments.REJECT_PUBLISH))) {
            code.add(value.equals(Arguments.DROP_HEAD) ? "dropHead()" : "rejectPublish()");
        } else if (name.equals(Arguments.SINGLE_ACTIVE_CONSUMER) && value.equals(true)) {
            code.add("singleActiveConsumer()");
        } else {
            code.add("argument($S, $L)", name, literal(value));
        }
    }

    private static CodeBlock retry(Retry retry) {
        boolean waits = !retry.delayAfter(1).isZero();
        Retry defaults = waits ? Retry.ttlBackoff() : Retry.immediateRequeue();
        CallChain code = new CallChain("$T.$L()", Retry.class, waits ? "ttlBackoff" : "immediateRequeue");
        code.addIf(retry.maxRetries() != defaults.maxRetries(), "maxRetries($L)", retry.maxRetries());
        code.addIf(
                !retry.delayAfter(1).equals(defaults.delayAfter(1)), "initialDelay($L)", duration(retry.delayAfter(1)));
        code.addIf(!retry.maxDelay().equals(defaults.maxDelay()), "maxDelay($L)", duration(retry.maxDelay()));
        code.addIf(retry.multiplier() != defaults.multiplier(), "multiplier($L)", literal(retry.multiplier()));
        code.addIf(retry.hasJitter() != defaults.hasJitter(), "jitter($L)", retry.hasJitter());
        return code.onOneLine();
    }

    static CodeBlock duration(Duration duration) {
        long count = duration.toMillis();
        String unit = "Millis";
        for (Map.Entry<String, Integer> larger : List.of(
                Map.entry("Seconds", 1000), Map.entry("Minutes", 60), Map.entry("Hours", 60), Map.entry("Days", 24))) {
            if (count == 0 || count % larger.getValue() != 0) {
                break;
            }
            count /= larger.getValue();
            unit = larger.getKey();
        }
        return CodeBlock.of("$T.of$L($L)", Duration.class, unit, literal(count));
    }

    static CodeBlock literal(Object value) {
        if (value instanceof List<?> list) {
            return CodeBlock.of(
                    "$T.of($L)",
                    List.class,
                    list.stream().map(DeclarationCode::literal).collect(CodeBlock.joining(", ")));
        }
        if (value instanceof Map<?, ?> table) {
            boolean few = table.size() <= 10;
            return CodeBlock.of(
                    few ? "$T.of($L)" : "$T.ofEntries($L)",
                    Map.class,
                    table.entrySet().stream()
                            .map(entry -> CodeBlock.of("$S, $L", entry.getKey(), literal(entry.getValue())))
                            .map(pair -> few ? pair : CodeBlock.of("$T.entry($L)", Map.class, pair))
                            .collect(CodeBlock.joining(", ")));
        }
        if (value instanceof Long number) {
            return CodeBlock.of("$L", number + (number == number.intValue() ? "" : "L"));
        }
        boolean plain = value instanceof Boolean || (value instanceof Double number && Double.isFinite(number));
        return CodeBlock.of(plain ? "$L" : "$S", value.toString());
    }
}
