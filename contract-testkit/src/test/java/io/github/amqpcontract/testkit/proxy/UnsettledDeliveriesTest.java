package io.github.amqpcontract.testkit.proxy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;

class UnsettledDeliveriesTest {
    private static final byte CONSUMER = 'c';

    private final UnsettledDeliveries deliveries = new UnsettledDeliveries();

    @Test
    void anAckForManySettlesOnlyItsOwnChannelUpToItsTag() throws IOException {
        for (long tag = 1; tag <= 3; tag++) {
            deliveries.fromBroker(deliver(1, tag, false));
            deliveries.fromBroker(deliver(2, tag, false));
        }

        deliveries.fromClient(ackUpTo(1, 2), false);
        assertThat(deliveries.unsettled()).isEqualTo(4);

        deliveries.fromClient(AmqpFrame.ack(2, 3), false);
        assertThat(deliveries.unsettled()).isEqualTo(3);
    }

    @Test
    void aChannelsDeliveriesEndWithIt() throws IOException {
        deliveries.fromBroker(deliver(1, 1, false));
        deliveries.fromBroker(deliver(2, 1, false));

        deliveries.fromBroker(method(1, AmqpFrame.CHANNEL_CLOSE_OK, new byte[0]));

        assertThat(deliveries.unsettled()).isOne();
    }

    @Test
    void aConsumerWithAutomaticAcksOwesNothing() throws IOException {
        deliveries.fromClient(method(1, AmqpFrame.CONSUME, new byte[] {0, 0, 1, 'q', 0, 0b10}), false);
        deliveries.fromBroker(method(1, AmqpFrame.CONSUME_OK, new byte[] {1, CONSUMER}));

        deliveries.fromBroker(deliver(1, 1, false));

        assertThat(deliveries.unsettled()).isZero();
    }

    @Test
    void deliveringTwiceRequeuesFirstDeliveriesAndAcksTheOthers() throws IOException {
        deliveries.fromBroker(deliver(1, 1, false));
        deliveries.fromBroker(deliver(1, 2, true));

        assertThat(deliveries.fromClient(ackUpTo(1, 2), true))
                .extracting(AmqpFrame::method, frame -> frame.arguments().getLong())
                .containsExactly(tuple(AmqpFrame.NACK, 1L), tuple(AmqpFrame.ACK, 2L));
    }

    private static AmqpFrame deliver(int channel, long tag, boolean redelivered) throws IOException {
        ByteBuffer arguments =
                ByteBuffer.allocate(11).put(new byte[] {1, CONSUMER}).putLong(tag);
        return method(
                channel,
                AmqpFrame.DELIVER,
                arguments.put((byte) (redelivered ? 1 : 0)).array());
    }

    private static AmqpFrame ackUpTo(int channel, long tag) throws IOException {
        return method(
                channel,
                AmqpFrame.ACK,
                ByteBuffer.allocate(9).putLong(tag).put((byte) 1).array());
    }

    private static AmqpFrame method(int channel, int method, byte[] arguments) throws IOException {
        byte[] frame = ByteBuffer.allocate(12 + arguments.length)
                .put((byte) 1)
                .putShort((short) channel)
                .putInt(4 + arguments.length)
                .putInt(method)
                .put(arguments)
                .put((byte) 0xCE)
                .array();
        return AmqpFrame.read(new DataInputStream(new ByteArrayInputStream(frame)));
    }
}
