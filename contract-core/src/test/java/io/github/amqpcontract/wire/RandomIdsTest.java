package io.github.amqpcontract.wire;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RandomIdsTest {
    @Test
    void threadsGetDifferentUuidsInWhichEveryFreeBitVaries() {
        List<UUID> ids = IntStream.range(0, 8)
                .mapToObj(thread -> CompletableFuture.supplyAsync(
                        () -> Stream.generate(RandomIds::next).limit(5_000).toList(), task -> new Thread(task).start()))
                .toList()
                .stream()
                .flatMap(ofOneThread -> ofOneThread.join().stream())
                .map(UUID::fromString)
                .toList();

        assertThat(Set.copyOf(ids)).hasSize(40_000).allMatch(id -> id.version() == 4 && id.variant() == 2);
        assertThat(varyingBits(ids, UUID::getMostSignificantBits) + varyingBits(ids, UUID::getLeastSignificantBits))
                .isEqualTo(122);
    }

    private static int varyingBits(List<UUID> ids, ToLongFunction<UUID> half) {
        long first = half.applyAsLong(ids.get(0));
        return Long.bitCount(ids.stream().mapToLong(half).reduce(0, (varying, bits) -> varying | (bits ^ first)));
    }
}
