package io.github.amqpcontract.cli.verify;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.tools.diff.TopicPatterns;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BindingFiltersTest {
    @ParameterizedTest
    @CsvSource({
        "a.#, a, true",
        "a.#, a.*.c, true",
        "#, a.#, true",
        "a.*, a.b, true",
        "*.#.c, a.#.b.c, true",
        "#, '', true",
        "a.*, a.#, false",
        "a.b, a.*, false",
        "a.*, a, false",
        "a.#.c, a.#, false",
        "*, '', false"
    })
    void aPatternCoversAnotherOnlyIfItMatchesEveryKeyOfIt(String pattern, String other, boolean covers) {
        assertThat(TopicPatterns.covers(pattern, other)).isEqualTo(covers);
    }

    @Test
    void anExchangeThatGivesEachMessageToOneQueueIsNeverBound() {
        Exchange hashing = Exchange.ofType("spread", "x-consistent-hash");
        Topology topology = Contract.of(Event.of(hashing, "k", Schema.text())
                        .consumedBy(Queue.quorum("q").deadLetterQueue(), "1"))
                .check()
                .getOrThrow();
        TrafficSubject subject = TrafficSubject.of(topology).get(0);

        assertThat(BindingChoice.all(subject).bindings()).isEmpty();
        assertThat(BindingChoice.within(subject, topology.bindings()).bindings())
                .isEmpty();
        assertThat(BindingChoice.all(subject).gap()).contains("could take messages");
    }
}
