package io.github.amqpcontract.tools;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.ValidationError;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Follows each recipe for a message in changing.md: every step passes diff, and its neighbours really read each other. */
@SuppressWarnings("SameNameButDifferent") // each recipe has its own release of one record
class ChangingRecipesTest {
    private static final Exchange CUSTOMERS = Exchange.topic("customers");
    private static final Queue CRM = Queue.quorum("crm").deadLetterQueue();

    record First(String name) {}

    @Test
    void addAField() {
        record Customer(
                String name,
                Optional<String> phone,
                @JsonProperty(defaultValue = "GB") String country) {}

        assertThat(changes(First.class, Customer.class)).isEmpty();
        assertThat(read(new First("Ada"), Customer.class)).isEqualTo(new Customer("Ada", Optional.empty(), "GB"));
        assertThat(read(new Customer("Ada", Optional.of("1"), "FR"), First.class))
                .isEqualTo(new First("Ada"));
    }

    static final class Announced {
        record Customer(@JsonAlias("fullName") String name) {}

        private Announced() {}
    }

    @Test
    void renameAField() {
        record Customer(@JsonAlias("name") String fullName) {}

        assertThat(changes(First.class, Announced.Customer.class)).isEmpty();
        assertThat(changes(Announced.Customer.class, Customer.class)).isEmpty();
        assertThat(read(new Customer("Ada"), Announced.Customer.class).name()).isEqualTo("Ada");
        assertThat(read(new First("Ada"), Customer.class).fullName()).isEqualTo("Ada");

        assertThat(changes(First.class, Customer.class))
                .as("in one release")
                .containsExactly("field-removed Customer name: old consumers");
        assertThat(decode(Schema.of(Customer.class), new Customer("Ada"), Schema.of(First.class))
                        .isErr())
                .isTrue();
    }

    @Test
    void removeAField() {
        record Needed(String name, String fax) {}
        record Spared(
                String name,
                @JsonProperty(defaultValue = "none") String fax) {}

        assertThat(changes(Needed.class, Spared.class)).isEmpty();
        assertThat(changes(Spared.class, First.class))
                .containsExactly("warning field-removed First fax: old consumers");
        assertThat(read(new Spared("Ada", "1"), Needed.class).fax()).isEqualTo("1");
        assertThat(read(new First("Ada"), Spared.class).fax()).isEqualTo("none");
    }

    enum Tier {
        BASIC,
        @JsonEnumDefaultValue
        UNKNOWN
    }

    @Test
    void addAnEnumValue() {
        enum Closed {
            BASIC
        }
        enum Later {
            BASIC,
            GOLD,
            @JsonEnumDefaultValue
            UNKNOWN
        }
        record Oldest(Closed tier) {}
        record Before(Tier tier) {}
        record After(Later tier) {}

        assertThat(changes(Before.class, After.class)).isEmpty();
        assertThat(read(new After(Later.GOLD), Before.class).tier()).isEqualTo(Tier.UNKNOWN);
        assertThat(changes(Oldest.class, Before.class))
                .as("the default constant is a new value itself, which is accepted as long as nobody sends it")
                .containsExactly("enum-value-added Before tier: old consumers");
    }

    record CustomerV1(String name, String address) {}

    record Address(String text) {}

    record Customer(String name, List<Address> addresses) {}

    static final Schema<Customer> CUSTOMER = Schema.of(Customer.class)
            .version(2)
            .upgrade(1, CustomerV1.class, old -> new Customer(old.name(), List.of(new Address(old.address()))));

    @Test
    void makeABreakingChange() {
        Schema<CustomerV1> first = Schema.of(CustomerV1.class);
        Customer ada = new Customer("Ada", List.of(new Address("Strand")));

        assertThat(Diffs.between(contract(first), contract(CUSTOMER)))
                .singleElement()
                .matches(change -> !change.isBreaking() && change.kind().equals("readers-first"))
                .asString()
                .contains("Deploy the consumers first");
        assertThat(decode(first, new CustomerV1("Ada", "Strand"), CUSTOMER).getOrThrow())
                .isEqualTo(ada);
        assertThat(decode(CUSTOMER, ada, first).toString()).contains("Err", "version 2");
    }

    @Test
    void rollBackAVersion() {
        Contract first = contract(Schema.of(CustomerV1.class));

        assertThat(Diffs.between(contract(CUSTOMER), first))
                .extracting(Diffs::brief)
                .containsExactly("version-unread CustomerV1: new consumers");
    }

    private static Contract contract(Schema<?> schema) {
        return Contract.of(Event.of(CUSTOMERS, "customer.changed", schema).consumedBy(CRM));
    }

    private static List<String> changes(Class<?> before, Class<?> after) {
        return Diffs.between(contract(Schema.of(before)), contract(Schema.of(after))).stream()
                .map(Diffs::brief)
                .toList();
    }

    @SuppressWarnings("unchecked") // a value is of its own class
    private static <W, R> R read(W sent, Class<R> reader) {
        return decode(Schema.of((Class<W>) sent.getClass()), sent, Schema.of(reader))
                .getOrThrow();
    }

    private static <W, R> Result<R, ValidationError> decode(Schema<W> writer, W sent, Schema<R> reader) {
        return reader.decode(writer.encode(sent, Limits.defaults()).getOrThrow());
    }
}
