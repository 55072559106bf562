package io.github.amqpcontract.client.connection;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.MalformedFrameException;
import com.rabbitmq.client.impl.Frame;
import com.rabbitmq.client.impl.FrameHandler;
import io.github.amqpcontract.client.connection.AmqpClientInternals.SingleSocketFactory;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class FrameReaderTest {
    private Socket peer;
    private DataOutputStream out;
    private FrameHandler reader;

    @BeforeEach
    void connect() throws IOException {
        try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            var factory = new SingleSocketFactory();
            factory.use(new Socket(server.getInetAddress(), server.getLocalPort()));
            reader = factory.createFrameHandlerFactory().create(null, "test");
            peer = server.accept();
            out = new DataOutputStream(peer.getOutputStream());
        }
    }

    @AfterEach
    void disconnect() throws IOException {
        reader.close();
        peer.close();
    }

    @Test
    void readsWhatAmqpClientWritesAndGivesNullForASilence() throws IOException {
        reader.setTimeout(1);
        assertThat(reader.readFrame()).isNull();
        reader.setTimeout(30_000);
        Random random = new Random(1);

        for (int channel : new int[] {0, 1, 255, 256, 65_535}) {
            byte[] payload = new byte[channel % 9_000];
            random.nextBytes(payload);
            Frame written = new Frame(AMQP.FRAME_BODY, channel);
            written.getOutputStream().write(payload);
            written.writeTo(out);

            Frame frame = reader.readFrame();
            assertThat(frame.getType()).isEqualTo(AMQP.FRAME_BODY);
            assertThat(frame.getChannel()).isEqualTo(channel);
            assertThat(frame.getPayload()).isEqualTo(payload);
        }
    }

    @Test
    void aPeerThatIsNoBrokerIsRefusedAtItsFirstBytes() throws IOException {
        out.write("HTTP/1.1 400 Bad Request".getBytes(US_ASCII));

        assertThatThrownBy(reader::readFrame)
                .isInstanceOf(MalformedFrameException.class)
                .hasMessageContaining("a frame takes");
    }

    @Test
    void aBrokerOfAnotherProtocolVersionIsNamed() throws IOException {
        out.write(new byte[] {'A', 'M', 'Q', 'P', 0, 1, 0, 0});

        assertThatThrownBy(reader::readFrame).hasMessageContaining("protocol version mismatch");
    }

    @Test
    void aFrameWithoutItsEndIsRefused() throws IOException {
        out.write(new byte[] {AMQP.FRAME_BODY, 0, 1, 0, 0, 0, 1, 7, 7});
        assertThatThrownBy(reader::readFrame).isInstanceOf(MalformedFrameException.class);

        out.write(new byte[] {AMQP.FRAME_BODY, 0, 1});
        peer.close();
        assertThatThrownBy(reader::readFrame).isInstanceOf(EOFException.class);
    }
}
