package io.github.amqpcontract.tools;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Queue;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What {@code existing()} and {@code compatibleWithSpringAmqp()} mean for an export and its diff. */
class NeighboursTest {
    public record Before(String id) {}

    public record After(String id) {}

    private static final Queue OURS = Queue.quorum("q").deadLetterQueue();

    @Test
    void leavingAQueueToItsOwnerIsSafeAndTakingItBackIsNot() {
        Contract ours = Contract.of(Command.of(OURS, Before.class));
        Contract theirs = Contract.of(Command.of(OURS.maxLength(5).existing(), Before.class));

        assertThat(changes(ours, theirs)).isEmpty();
        assertThat(changes(theirs, ours)).singleElement().asString().contains("no longer existing()");
    }

    @Test
    void aRenamedClassBreaksOnlySpringListeners() {
        Contract before = Contract.of(Command.of(OURS, Before.class));
        Contract after = Contract.of(Command.of(OURS, After.class));

        assertThat(changes(before, after.compatibleWithSpringAmqp())).isEmpty();
        assertThat(changes(before.compatibleWithSpringAmqp(), after.compatibleWithSpringAmqp()))
                .singleElement()
                .asString()
                .contains("NeighboursTest$Before", "__TypeId__");
    }

    private static List<Change> changes(Contract old, Contract current) {
        return Baseline.parse(AsyncApi.of(old).json().getOrThrow())
                .getOrThrow()
                .diff(current)
                .getOrThrow();
    }
}
