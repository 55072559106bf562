package io.github.amqpcontract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.github.amqpcontract.SchemaConstraintsTest.Ordered;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.Pattern;
import jakarta.validation.constraints.Positive;
import jakarta.validation.constraints.Size;
import java.io.Serializable;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class SchemaProblemsTest {
    record Point(int x, int y) {}

    record Untyped(Map<String, Serializable> extra) {}

    record Open(Runnable task) {}

    record Clocked(Clock clock) {}

    record Generic<T>(T value) {}

    static final class Opaque {
        public final int size;

        Opaque(int size, int unit) {
            this.size = size * unit;
        }
    }

    record Plain(Opaque opaque) {}

    record Keyed(Map<Point, String> names) {}

    record Doubly(Optional<Optional<String>> note) {}

    record Twice(
            @JsonProperty("a") int one, @JsonProperty("a") int two) {}

    sealed interface Typed {
        record Case(String type) implements Typed {}
    }

    sealed interface Twins {
        interface Left {
            record Same() implements Twins {}
        }

        record Same() implements Twins {}
    }

    sealed interface Leaky {
        non-sealed interface Anything extends Leaky {}
    }

    record BlankInt(@NotBlank int count) {}

    record BlankInts(List<Optional<@NotBlank Integer>> counts) {}

    record PositiveTimes(Map<String, @Positive Instant> times) {}

    record OnOptional(@NotBlank Optional<String> note) {}

    record BadRegex(@Pattern(regexp = "[") String code) {}

    record BadSize(@Size(min = 2, max = 1) String code) {}

    @Ordered
    record NoSpan() {}

    record OnAccessor(String id) {
        @Override
        @NotBlank
        public String id() {
            return id;
        }
    }

    record Reserved(@Header("x-original-routing-key") String key) {}

    record Copied(@Header("CC") String key) {}

    record Unnamed(@Header("") String key) {}

    record Shared(@Header("a") String one, @Header("a") String two) {}

    record Structured(@Header("at") Point at) {}

    record Headed(@Header("a") String a) {}

    record Nested(Headed inner) {}

    record TwoIds(@MessageId String a, @MessageId String b) {}

    record RealId(@MessageId double id) {}

    static Stream<Arguments> unfit() {
        return Stream.of(
                arguments(void.class, "void: void cannot be rebuilt"),
                arguments(Untyped.class, "Untyped.extra: Serializable cannot be rebuilt"),
                arguments(Open.class, "Open.task: Runnable cannot be rebuilt"),
                arguments(Clocked.class, "Clocked.clock: Clock cannot be rebuilt"),
                arguments(Generic.class, "Generic.value: its type variable is unbound"),
                arguments(Plain.class, "Plain.opaque: Opaque cannot be rebuilt"),
                arguments(Keyed.class, "Keyed.names: Point cannot be a key"),
                arguments(Doubly.class, "Doubly.note: an Optional inside an Optional"),
                arguments(Twice.class, "Twice"),
                arguments(Typed.class, "Case.type: \"type\" also names the case"),
                arguments(Twins.class, "are both called \"Same\""),
                arguments(Leaky.class, "Leaky: Anything cannot be rebuilt"),
                arguments(BlankInt.class, "BlankInt.count: @NotBlank cannot apply to Integer"),
                arguments(BlankInts.class, "BlankInts.counts: @NotBlank cannot apply to Integer"),
                arguments(PositiveTimes.class, "PositiveTimes.times: @Positive cannot apply to Instant"),
                arguments(OnOptional.class, "put the constraint on the type argument"),
                arguments(BadRegex.class, "BadRegex.code: a constraint cannot be used"),
                arguments(BadSize.class, "BadSize.code: a constraint cannot be used"),
                arguments(NoSpan.class, "NoSpan: @Ordered has no validator"),
                arguments(OnAccessor.class, "OnAccessor.id(): a constraint on this method would never be checked"),
                arguments(Reserved.class, "Reserved.key: the header \"x-original-routing-key\" is reserved"),
                arguments(Copied.class, "is reserved"),
                arguments(Unnamed.class, "must not be blank"),
                arguments(Shared.class, "Shared.two: another component is the header"),
                arguments(Structured.class, "Structured.at: a @Header must be text"),
                arguments(Nested.class, "Headed.a: @Header works only on the message's own record"),
                arguments(TwoIds.class, "TwoIds.b: a is the @MessageId already"),
                arguments(RealId.class, "RealId.id: a @MessageId must be text"));
    }

    @ParameterizedTest
    @MethodSource("unfit")
    void saysWhereAndWhyATypeCannotBeASchema(Class<?> type, String expected) {
        assertThat(Schema.of(type).problems()).singleElement().asString().contains(expected);
        assertThat(SchemaCalls.issue(SchemaCalls.read(type, "{}"))).contains(expected);
    }
}
