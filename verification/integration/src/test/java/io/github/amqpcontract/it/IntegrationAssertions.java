package io.github.amqpcontract.it;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.client.PublishFailure;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;

final class IntegrationAssertions {
    private IntegrationAssertions() {}

    static void until(Callable<Boolean> condition) {
        await().pollInSameThread()
                .pollInterval(ofMillis(5))
                .atMost(ofSeconds(60))
                .until(condition);
    }

    /** For what must not happen, where no event marks the end of the chance for it to. */
    static void staysTrue(Callable<Boolean> condition) {
        await().pollInSameThread()
                .pollInterval(ofMillis(10))
                .failFast(() -> !condition.call())
                .during(ofMillis(400))
                .atMost(ofSeconds(60))
                .until(condition);
    }

    static PublishFailure failure(Result<?, ?> result) {
        assertThat(result).isInstanceOf(Result.Defect.class);
        return (PublishFailure) cause(result);
    }

    static Throwable cause(Result<?, ?> result) {
        return result.match(
                value -> {
                    throw new AssertionError("Ok: " + value);
                },
                error -> {
                    throw new AssertionError("Err: " + error);
                },
                cause -> cause);
    }

    static <E> E error(Result<?, E> result) {
        return result.match(
                value -> {
                    throw new AssertionError("Ok: " + value);
                },
                error -> error,
                cause -> {
                    throw new AssertionError(cause);
                });
    }

    static List<Integer> numbers(int count) {
        return IntStream.range(0, count).boxed().toList();
    }

    static long libraryThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .map(Thread::getName)
                .filter(name -> name.startsWith("amqp-contract-") || name.startsWith("AMQP Connection"))
                .count();
    }
}
