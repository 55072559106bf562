package io.github.amqpcontract.tools;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.Part;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Schema;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds the verdicts to what the real readers do, for every pair of some generated types. {@code -Dtypes.seed=N} tries others. */
class CanDeployTruthTest {
    private static final long SEED = Long.getLong("types.seed", 1);
    private static final int TYPES = Integer.getInteger("types.count", 50);
    private static final int MESSAGES = 16;
    private static final Exchange ALL = Exchange.topic("all");

    @Test
    void whenAWriterAndAReaderPassTheReaderReadsEveryMessage(@TempDir Path classes, @TempDir Path deployed)
            throws Exception {
        String source = new RelatedTypes(SEED).source(TYPES);
        try (URLClassLoader loader = CompiledSource.load(classes, "Related", source)) {
            Map<Class<?>, List<Encoded>> messages = new LinkedHashMap<>();
            for (int i = 0; i < TYPES; i++) {
                Class<?> type = loader.loadClass("Related$T" + i);
                messages.put(type, samples(type));
            }
            Part[] events = messages.keySet().stream()
                    .map(type ->
                            Event.of(ALL, "sent." + type.getSimpleName(), type).externalConsumers())
                    .toArray(Part[]::new);
            Files.writeString(
                    deployed.resolve("writer.json"),
                    AsyncApi.of(Contract.of(events)).service("writer").json().getOrThrow());
            Fleet fleet = Fleet.read(deployed).getOrThrow();

            int passed = 0;
            int falseAlarms = 0;
            List<String> untrue = new ArrayList<>();
            Random random = new Random(SEED);
            for (Class<?> type : messages.keySet()) {
                Schema<?> reader = random.nextInt(4) == 0 ? Schema.of(type).lenient() : Schema.of(type);
                Set<String> refused = refusedWriters(fleet, reader);
                for (Map.Entry<Class<?>, List<Encoded>> writer : messages.entrySet()) {
                    Optional<String> failure = writer.getValue().stream()
                            .<Result<?, ?>>map(reader::decode)
                            .filter(result -> !result.isOk())
                            .map(Object::toString)
                            .findFirst();
                    if (refused.contains(writer.getKey().getSimpleName())) {
                        falseAlarms += failure.isEmpty() ? 1 : 0;
                    } else {
                        passed++;
                        failure.ifPresent(why -> untrue.add(declaration(source, writer.getKey()) + " to "
                                + declaration(source, type) + ": " + why));
                    }
                }
            }

            assertThat(untrue).as("seed %d", SEED).isEmpty();
            assertThat(passed).as("pairs that pass").isGreaterThan(TYPES * TYPES / 20);
            assertThat(falseAlarms).as("false alarms").isLessThan(TYPES * TYPES / 50);
        }
    }

    private static <T> List<Encoded> samples(Class<T> type) throws ReflectiveOperationException {
        Random random = new Random(SEED);
        Map<T, Encoded> messages = new LinkedHashMap<>();
        for (int i = 0; i < MESSAGES; i++) {
            T value = type.cast(type.getMethod("sample", Random.class).invoke(null, random));
            messages.put(value, Schema.of(type).encode(value, Limits.defaults()).getOrThrow());
        }
        return List.copyOf(messages.values());
    }

    private static Set<String> refusedWriters(Fleet fleet, Schema<?> reader) {
        Contract contract = Contract.of(Event.of(ALL, "sent.any", reader)
                .consumedBy(Queue.quorum("work").deadLetterQueue(), "sent.*"));
        return fleet.canDeploy(AsyncApi.of(contract).service("reader")).getOrThrow().stream()
                .filter(Change::isBreaking)
                .map(change -> change.where().replaceFirst(" .*", ""))
                .collect(Collectors.toSet());
    }

    private static String declaration(String source, Class<?> type) {
        return source.lines()
                .filter(line -> line.matches(".*record " + type.getSimpleName() + "[AB]?\\(.*"))
                .map(line -> line.substring(line.indexOf("record"), line.indexOf(" {")))
                .collect(Collectors.joining(" or "));
    }
}
