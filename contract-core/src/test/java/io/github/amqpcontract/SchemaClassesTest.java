package io.github.amqpcontract;

import static io.github.amqpcontract.SchemaCalls.issue;
import static io.github.amqpcontract.SchemaCalls.issues;
import static io.github.amqpcontract.SchemaCalls.message;
import static io.github.amqpcontract.SchemaCalls.read;
import static io.github.amqpcontract.SchemaCalls.roundTrip;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.annotation.JsonPOJOBuilder;
import jakarta.validation.constraints.Positive;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Classes that are no records, written out as Lombok generates them. {@code ./run matrix} uses the real Lombok and Kotlin. */
class SchemaClassesTest {
    static final class Bean {
        @MessageId
        public String id;

        @Header("x-tenant")
        private String tenant;

        @Positive
        public long cents;

        public int quantity = 1;
        public Optional<String> note;
        public @Nullable String channel = "web";

        public String getTenant() {
            return tenant;
        }

        public void setTenant(String tenant) {
            this.tenant = tenant;
        }
    }

    @JsonDeserialize(builder = Built.Builder.class)
    static final class Built {
        private final boolean isGift;

        @Header("x-rank")
        private final int rank;

        Built(boolean isGift, int rank) {
            this.isGift = isGift;
            this.rank = rank;
        }

        public boolean isGift() {
            return isGift;
        }

        public int getRank() {
            return rank;
        }

        @JsonPOJOBuilder(withPrefix = "")
        static final class Builder {
            private boolean isGift;
            private int rank;

            public Builder isGift(boolean isGift) {
                this.isGift = isGift;
                return this;
            }

            public Builder rank(int rank) {
                this.rank = rank;
                return this;
            }

            public Built build() {
                return new Built(isGift, rank);
            }
        }
    }

    static final class Immutable {
        public final String from;
        public final String to;

        Immutable(String from, String to) {
            this.from = Objects.requireNonNull(from);
            this.to = to;
        }
    }

    static final class Swapped {
        public final boolean paid;
        public final boolean sent;

        Swapped(boolean sent, boolean paid) {
            this.paid = paid;
            this.sent = sent;
        }
    }

    static final class Forgetful {
        private int floor;

        public int getFloor() {
            return floor;
        }

        public void setFloor(int unused) {}
    }

    record Holder(String id, List<Forgetful> rooms) {}

    record Secretive(
            @JsonProperty(access = JsonProperty.Access.WRITE_ONLY)
            String password) {}

    @tools.jackson.databind.annotation.JsonNaming
    record Newer(String orderId) {}

    private static Result<Bean, ValidationError> bean(String json) {
        return Schema.of(Bean.class)
                .decode(message(json).header("x-tenant", "acme").build());
    }

    @Test
    void aBeanHasRequiredFieldsDefaultsAndRoles() {
        Bean bean = bean("{'Id':'a','cents':5,'tenant':'other'}").getOrThrow();
        assertThat(List.of(bean.id, bean.tenant, bean.cents, bean.quantity, bean.note, bean.channel))
                .containsExactly("a", "acme", 5L, 1, Optional.empty(), "web");
        assertThat(Schema.of(Bean.class).messageId(bean)).contains("a");
        assertThat(Schema.of(Bean.class).keyValue(bean, "tenant")).contains("acme");
        assertThat(Schema.of(Bean.class).warnings()).isEmpty();
        assertThat(issues(bean("{}"))).containsExactly("id: is required", "cents: is required");
        assertThat(issue(bean("{'id':'a','cents':null}"))).isEqualTo("cents: is required");
        assertThat(issue(bean("{'cents':1}"))).isEqualTo("id: is required");
        assertThat(issue(bean("{'id':'a','cents':0}"))).isEqualTo("cents: must be greater than 0");
        assertThat(issue(read(Bean.class, "{'id':'a','cents':1}"))).isEqualTo("headers.x-tenant: is required");
    }

    @Test
    void nullIsWrittenWhereLeavingItOutWouldBringTheDefaultBack() {
        Bean bean = bean("{'id':'a','cents':5,'channel':null}").getOrThrow();
        assertThat(roundTrip(Bean.class, bean)).isEqualTo("{'id':'a','cents':5,'quantity':1,'channel':null}");
    }

    @Test
    void aBuilderGetsTheFlagThatItsGetterWrites() {
        assertThat(roundTrip(Built.class, new Built(true, 3))).isEqualTo("{'gift':true}");
        assertThat(Schema.of(Built.class)
                        .decode(message("{'isGift':true}").header("x-rank", 1).build())
                        .getOrThrow()
                        .isGift())
                .isTrue();
        assertThat(issues(read(Built.class, "{}")))
                .containsExactlyInAnyOrder("gift: is required", "headers.x-rank: is required");
        assertThat(Schema.of(Built.class).warnings()).isEmpty();
    }

    @Test
    void aConstructorThatTakesEveryFieldIsUsedOnceItIsSeenToKeepThemApart() {
        assertThat(roundTrip(Immutable.class, new Immutable("a", "b"))).isEqualTo("{'from':'a','to':'b'}");
        assertThat(issue(read(Immutable.class, "{'to':'b'}"))).isEqualTo("from: is required");
        assertThat(Schema.of(Swapped.class).problems())
                .first()
                .asString()
                .contains("Swapped.paid does not survive", "@JsonCreator");
    }

    @Test
    void theCheckNamesWhatDoesNotSurvive() {
        assertThat(Schema.of(Holder.class).problems()).isEmpty();
        assertThat(Schema.of(Holder.class).warnings())
                .singleElement()
                .asString()
                .startsWith("Forgetful.floor does not survive");
        assertThat(Schema.of(Secretive.class).warnings())
                .singleElement()
                .asString()
                .startsWith("Secretive.password is written in a form that cannot be read back");
    }

    @Test
    void theCheckNamesAnAnnotationOfJacksonThree() {
        assertThat(Schema.of(Newer.class).warnings())
                .singleElement()
                .asString()
                .contains("Newer: @tools.jackson.databind.annotation.JsonNaming", "Jackson 3");
    }
}
