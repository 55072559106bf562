package io.github.amqpcontract.worker.consume;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OverflowFileTest {
    @Test
    void givesBackWhatWasWrittenWhileRoomIsFreedAndUsedAgain(@TempDir Path folder) throws IOException {
        OverflowFile file = new OverflowFile(folder);
        Random random = new Random(1);
        List<Map.Entry<OverflowFile.Extent, byte[]>> kept = new ArrayList<>();

        for (int i = 0; i < 300; i++) {
            byte[] bytes = new byte[random.nextInt(i % 50 == 0 ? 600_000 : 5_000)];
            random.nextBytes(bytes);
            kept.add(Map.entry(file.write(bytes), bytes));
            if (kept.size() > 10) {
                var entry = kept.remove(random.nextInt(kept.size()));
                assertThat(entry.getKey().read()).isEqualTo(entry.getValue());
                entry.getKey().free();
            }
        }

        assertThat(folder).isEmptyDirectory();
        kept.forEach(entry -> entry.getKey().free());
        assertThat(file.isOpen()).isFalse();
    }

    @Test
    void aLateReaderGetsAnErrorAndNeverAnotherMessagesBytes(@TempDir Path folder) throws IOException {
        OverflowFile file = new OverflowFile(folder);
        OverflowFile.Extent first = file.write(new byte[] {1});
        first.free();
        OverflowFile.Extent second = file.write(new byte[] {2});
        first.free();

        assertThatThrownBy(first::read).isInstanceOf(IOException.class);
        assertThat(second.read()).containsExactly(2);
    }

    @Test
    void anInterruptedReaderDoesNotCloseItForOthers(@TempDir Path folder) throws IOException {
        OverflowFile.Extent extent = new OverflowFile(folder).write(new byte[] {1});
        Thread.currentThread().interrupt();
        try {
            assertThat(extent.read()).containsExactly(1);
        } finally {
            Thread.interrupted();
        }
        assertThat(extent.read()).containsExactly(1);
    }
}
