package io.github.amqpcontract.cli;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Part;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.tools.AsyncApi;
import io.github.amqpcontract.tools.Baseline;
import io.github.amqpcontract.tools.Change;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Holds diff's idea of what the broker refuses against the broker itself. */
@AmqpTest
class RefusedDeclarationsTest {
    @Test
    void aChangedDeclarationIsBreakingExactlyWhenTheBrokerRefusesIt(TestBroker broker) {
        Queue queue = Queue.quorum("work").deadLetterQueue();
        Exchange exchange = Exchange.topic("orders");
        Contract released = Contract.of(queue, exchange);
        broker.declare(released);
        Baseline baseline =
                Baseline.parse(AsyncApi.of(released).json().getOrThrow()).getOrThrow();

        for (Part changed : List.of(
                queue.maxLength(5),
                queue.messageTtl(ofSeconds(5)),
                queue.expires(ofMinutes(5)),
                queue.deliveryLimit(5),
                queue.singleActiveConsumer(),
                queue.dropPoison(),
                Queue.classic("work").deadLetterQueue(),
                queue.retry(Retry.ttlBackoff()),
                queue.argument("x-team", "billing"),
                Exchange.direct("orders"),
                exchange.internal(),
                exchange.durable(false),
                exchange.alternate(Exchange.fanout("rest")),
                exchange.argument("x-team", "billing"))) {
            Contract next = Contract.of(changed);
            List<Change> changes = baseline.diff(next).getOrThrow();
            Result<Void, ContractError> deployed = Client.builder(next)
                    .uri(broker.uri())
                    .connect()
                    .flatMap(client -> {
                        client.close();
                        return Result.ok();
                    });

            assertThat(changes.stream().anyMatch(Change::isBreaking))
                    .as("%s: %s", changes, deployed)
                    .isEqualTo(deployed.isDefect());
        }
    }
}
