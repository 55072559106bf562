package io.github.amqpcontract.wire;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Encoded;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;

class BodyInflationTest {
    @Test
    void measuresAndInflatesUpToTheLimit() throws IOException {
        ByteArrayOutputStream zipped = new ByteArrayOutputStream();
        try (GZIPOutputStream gzip = new GZIPOutputStream(zipped)) {
            gzip.write(new byte[100_000]);
        }
        Encoded message = Encoded.builder("", "")
                .contentEncoding(" GZip")
                .body(zipped.toByteArray())
                .build();
        Encoded cutShort = message.toBuilder()
                .body(Arrays.copyOf(zipped.toByteArray(), zipped.size() / 2))
                .build();

        assertThat(BodyInflation.inflatedSize(message, 1 << 20)).isEqualTo(100_000);
        assertThat(BodyInflation.inflatedSize(message, 99_999)).isEqualTo(99_999);
        assertThat(BodyInflation.inflatedSize(cutShort, 1 << 20)).isBetween(1, 99_999);
        assertThat(BodyInflation.inflate(message, 100_000).orElseThrow()).hasSize(100_000);
        assertThat(BodyInflation.inflate(message, 99_999)).isEmpty();
    }
}
