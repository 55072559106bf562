package io.github.amqpcontract.worker.settle;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class PendingAcksTest {
    private static final long MILLIS = 1_000_000;

    @Test
    void anAckForManyStopsShortOfTheOldestUnfinishedDelivery() {
        PendingAcks acks = new PendingAcks(10, 1);
        LongStream.of(5, 1, 7, 2).forEach(tag -> acks.add(tag, 0));

        SettleCommand.Ack ack = acks.take(3);

        assertThat(ack.tags()).containsExactly(1, 2, 5, 7);
        assertThat(ack.covered()).isEqualTo(2);
        assertThat(ack.frames()).isEqualTo(3);
        assertThat(acks.isEmpty()).isTrue();
    }

    @Test
    void acksWaitTenMillisecondsOrUntilHalfTheWindowIsFinished() {
        PendingAcks acks = new PendingAcks(6, 1);
        acks.add(1, 100 * MILLIS);
        acks.add(2, 101 * MILLIS);
        assertThat(acks.dueAt()).isEqualTo(110 * MILLIS);

        acks.add(3, 102 * MILLIS);
        assertThat(acks.dueAt()).isLessThan(102 * MILLIS);
    }

    @Test
    void moreAreExpectedOnlyAfterAQuickLap() {
        PendingAcks acks = new PendingAcks(4, 1);
        acks.add(1, 100 * MILLIS);
        acks.add(2, 100 * MILLIS);
        acks.take(Long.MAX_VALUE);
        assertThat(acks.expectsMore(0, 101 * MILLIS)).isFalse();

        acks.add(3, 101 * MILLIS);
        acks.add(4, 102 * MILLIS);
        acks.take(Long.MAX_VALUE);
        assertThat(acks.expectsMore(0, 103 * MILLIS)).isTrue();
        assertThat(acks.expectsMore(3, 103 * MILLIS)).isFalse();
        assertThat(acks.expectsMore(0, 113 * MILLIS)).isFalse();
    }

    @Test
    void aLargePrefetchDoesNotMakeABusyQueueLookQuiet() {
        PendingAcks acks = new PendingAcks(1_000, 1);
        for (int tag = 1; tag <= 32; tag++) {
            acks.add(tag, 100 * MILLIS + tag * MILLIS / 4);
        }

        assertThat(acks.expectsMore(0, 109 * MILLIS)).isTrue();
        assertThat(acks.dueAt()).isLessThan(111 * MILLIS);
    }

    @Test
    void aPartitionIsBusyWithItsShareOfTheTraffic() {
        PendingAcks whole = new PendingAcks(32, 1);
        PendingAcks oneOfEight = new PendingAcks(32, 8);
        for (int tag = 1; tag <= 4; tag++) {
            whole.add(tag, (100 + tag) * MILLIS);
            oneOfEight.add(tag, (100 + tag) * MILLIS);
        }

        assertThat(whole.expectsMore(0, 105 * MILLIS)).isFalse();
        assertThat(oneOfEight.expectsMore(0, 105 * MILLIS)).isTrue();
    }
}
