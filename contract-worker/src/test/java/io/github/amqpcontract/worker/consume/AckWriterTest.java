package io.github.amqpcontract.worker.consume;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.client.connection.RecordingConnection;
import io.github.amqpcontract.worker.settle.SettleCommand;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class AckWriterTest {
    @Test
    void writesCommandsInTheOrderTheyWereMadeIn() throws IOException {
        try (var broker = new RecordingConnection()) {
            AckWriter acks = new AckWriter(broker.connection, broker.channel);
            acks.add(new SettleCommand.Reject(2, false));
            acks.add(new SettleCommand.Ack(new long[] {1, 3, 6}, 2));
            acks.add(new SettleCommand.HandBack(5));

            acks.flush();

            assertThat(broker.calls)
                    .containsExactly(
                            "basicReject[2, false]",
                            "basicAck[3, true]",
                            "basicAck[6, false]",
                            "basicNack[5, true, true]");
            assertThat(acks.frames()).isEqualTo(4);
        }
    }

    @Test
    void aFailedWriteEndsTheConnection() throws IOException {
        try (var broker = new RecordingConnection()) {
            broker.failures.put("basicReject", new IOException("half written"));
            AckWriter acks = new AckWriter(broker.connection, broker.channel);
            acks.add(new SettleCommand.Reject(1, false));

            acks.flush();

            assertThat(broker.connection.isOpen()).isFalse();
        }
    }
}
