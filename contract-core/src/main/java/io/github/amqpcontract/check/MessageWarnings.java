package io.github.amqpcontract.check;

import io.github.amqpcontract.ContractError.Problem;
import io.github.amqpcontract.Rpc;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** The payload types that are allowed, but are probably not what was meant. */
final class MessageWarnings {
    private final PartInternals internals;

    private MessageWarnings(PartInternals internals) {
        this.internals = internals;
    }

    static Stream<Problem> of(ContractParts parts, PartInternals internals) {
        MessageWarnings warnings = new MessageWarnings(internals);
        return Stream.of(
                        parts.findings(parts.routes(), route -> internals.warnings(route.schema())),
                        parts.findings(parts.rpcs(), warnings::replies))
                .flatMap(Function.identity());
    }

    private Collection<String> replies(Rpc<?, ?, ?> rpc) {
        List<String> warnings = new ArrayList<>();
        internals.warnings(rpc.reply()).forEach(warning -> warnings.add("its reply: " + warning));
        rpc.errors()
                .forEach((code, schema) -> internals
                        .warnings(schema)
                        .forEach(warning -> warnings.add("its error " + code + ": " + warning)));
        return warnings;
    }
}
