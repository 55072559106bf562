package io.github.amqpcontract.check;

import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Route;
import io.github.amqpcontract.Rpc;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.routing.KeyTemplate;
import io.github.amqpcontract.wire.ExchangeTypes;
import io.github.amqpcontract.wire.Names;
import io.github.amqpcontract.wire.Text;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The mistakes in the payload types, routing key and error codes of one route or RPC. */
final class MessageRules {
    private final PartInternals internals;

    MessageRules(PartInternals internals) {
        this.internals = internals;
    }

    Collection<String> route(Route<?> route) {
        Collection<String> problems = new ArrayList<>(internals.problems(route.schema()));
        if (ExchangeTypes.isDefault(route.exchange())) {
            return problems;
        }
        KeyTemplate key = KeyTemplate.parse(route.routingKey());
        problems.addAll(keyProblems(key, route.schema(), route.exchange()));
        if (!Text.isShort(key.pattern())) {
            problems.add("its routing key is longer than 255 bytes. Shorten it.");
        }
        if (route.exchange().isInternal()) {
            problems.add(route.exchange() + " is internal, so nothing can be published to it. Use another exchange.");
        }
        return problems;
    }

    Collection<String> rpc(Rpc<?, ?, ?> rpc) {
        List<String> problems = new ArrayList<>();
        internals.problems(rpc.reply()).forEach(problem -> problems.add("its reply: " + problem));
        Set<String> codes = new HashSet<>();
        for (Map.Entry<String, Schema<?>> error : internals.codedErrors(rpc)) {
            String code = error.getKey();
            internals.problems(error.getValue()).forEach(problem -> problems.add("its error " + code + ": " + problem));
            if (!codes.add(code)) {
                problems.add("two of its errors have the code " + code + ". Give one an @ErrorCode of its own.");
            } else if (code.isBlank() || !Text.isShort(code) || code.equals(Names.SERVER_FAILURE)) {
                problems.add("the error code \"" + code + "\" is blank, too long or reserved. Change its @ErrorCode.");
            }
        }
        return problems;
    }

    private List<String> keyProblems(KeyTemplate key, Schema<?> schema, Exchange exchange) {
        List<String> problems = new ArrayList<>();
        for (KeyTemplate.Word word : key.words()) {
            if (word.placeholder()) {
                Optional<String> problem = internals.problems(schema).isEmpty()
                        ? internals.keyProblem(schema, word.text())
                        : Optional.empty();
                problem.ifPresent(why -> problems.add("cannot be filled at {" + word.text() + "}: " + why));
            } else if (word.text().contains("{") || word.text().contains("}")) {
                problems.add("has a broken placeholder, \"" + word.text()
                        + "\". Write it as a whole word between dots, as in order.{region}.placed.");
            } else if (ExchangeTypes.isTopic(exchange)
                    && (word.text().contains("*") || word.text().contains("#"))) {
                problems.add("has a wildcard. Use a {placeholder} here, and wildcards in consumedBy(queue, pattern).");
            } else if (ExchangeTypes.isTopic(exchange) && word.text().isEmpty()) {
                problems.add("has an empty word. Remove the stray dot.");
            }
        }
        return problems.stream()
                .map(problem -> "routing key \"" + key.text() + "\" " + problem)
                .toList();
    }
}
