package io.github.amqpcontract.console.letters;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class LetterStoreTest {
    @Test
    void staysBoundedWhileOneLetterIsKeptAndOthersComeAndGo() throws IOException {
        try (LetterStore store = new LetterStore()) {
            LetterStore.StoreEntry first = store.add(new byte[500]);
            LetterStore.StoreEntry kept = store.add(new byte[] {1}, new byte[] {2, 3});
            for (int round = 0; round < 20; round++) {
                store.add(new byte[1_000]);
                store.shrinkTo(List.of(kept));
            }

            assertThat(store.bytes()).isEqualTo(3);
            assertThat(store.read(kept, 1).orElseThrow()).containsExactly(2, 3);
            assertThat(store.read(first, 0)).isEmpty();
        }
    }
}
