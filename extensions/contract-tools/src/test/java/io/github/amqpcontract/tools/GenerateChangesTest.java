package io.github.amqpcontract.tools;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.MultipleOf;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.Sensitive;
import io.github.amqpcontract.Subscription;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.hibernate.validator.constraints.CodePointLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What lets a contract change survives the way through a document and back. */
class GenerateChangesTest {
    enum Tier {
        @JsonAlias("FREE")
        BASIC,
        @JsonEnumDefaultValue
        UNKNOWN
    }

    record Customer(
            @JsonAlias("name") @CodePointLength(max = 3) String fullName,
            Tier tier,
            @Sensitive Optional<String> phone,
            Optional<@MultipleOf("0.01") BigDecimal> credit) {}

    public static final class Changing {
        static final Queue OLD = Queue.quorum("crm")
                .partitions(2)
                .maxLength(5)
                .retry(Retry.ttlBackoff())
                .deadLetterQueue();
        static final Queue NOTES = Queue.classic("notes").deadLetter(Exchange.fanout("amq.fanout"), "dead");

        public static final Event<Customer> CHANGED = Event.of(
                        ShopContract.ORDERS,
                        "changed",
                        Schema.of(Customer.class).version(2).upgrade(1, Customer.class, old -> old))
                .partitionedBy("fullName");
        public static final Subscription<Customer> KEEP =
                CHANGED.consumedBy(Queue.quorum("crm-2").deadLetterQueue().replaces(OLD));
        public static final Command<String> NOTE = Command.of(
                Queue.quorum("notes-2").dropPoison().replaces(NOTES),
                Schema.text().version(3));

        private Changing() {}
    }

    @Test
    void replacedQueuesVersionsAliasesAndDefaultConstantsComeBack(@TempDir Path folder) throws Exception {
        Contract original = Contract.of(Changing.class);
        CompiledContract compiled =
                CompiledContract.of(folder, AsyncApi.of(original).json().getOrThrow());
        Map<String, Object> second = Map.of("x-amqp-contract-version", 2);

        assertThat(Diffs.between(original, compiled.contract())).isEmpty();
        assertThat(compiled.topology().contractQueues().stream().flatMap(queue -> queue.replaced().stream()))
                .containsExactlyInAnyOrder(Changing.OLD, Changing.NOTES);
        assertThat(compiled.reread("CHANGED", "{\"name\":\"Ada\",\"tier\":\"GOLD\"}", second))
                .isEqualTo("{\"fullName\":\"Ada\",\"tier\":\"UNKNOWN\"}");
        assertThat(compiled.reread("CHANGED", "{\"name\":\"Ada\",\"tier\":\"FREE\"}", second))
                .contains("BASIC");
        assertThat(compiled.source()).contains("@Sensitive Optional<String> phone", "@MultipleOf(\"0.01\")");
        assertThat(compiled.notes()).contains("does not read the versions [1]");
    }
}
