package io.github.amqpcontract.tools;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Header;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Rpc;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.StateMachine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.hibernate.validator.constraints.CodePointLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What diff makes of a reader's tolerance, of versions, of several baselines and of stored states. */
class ReleasesDiffTest {
    private static final Queue WORK = Queue.quorum("work").deadLetterQueue();

    record One(String id) {}

    record Two(int number) {}

    record Three(long serial) {}

    private static final Schema<Two> SECOND = Schema.of(Two.class).version(2).upgrade(1, One.class, old -> new Two(1));
    private static final Schema<Three> THIRD =
            Schema.of(Three.class).version(3).upgrade(2, Two.class, old -> new Three(1));

    @Test
    void aDefaultCoversAMissingFieldOrHeaderButNotANull() {
        record Defaulted(
                String id,
                @JsonProperty(defaultValue = "a") String note,

                @Header("x-h") @JsonProperty(defaultValue = "1")
                int level) {}
        record Nulled(
                String id,
                @JsonInclude(JsonInclude.Include.ALWAYS) Optional<String> note) {}

        assertThat(changes(Schema.of(One.class), Schema.of(Defaulted.class))).isEmpty();
        assertThat(changes(Schema.of(Nulled.class), Schema.of(Defaulted.class)))
                .containsExactly("field-made-required Defaulted note: new consumers");
    }

    public static final class Bean {
        public String id = UUID.randomUUID().toString();
        public List<String> tags = new ArrayList<>(List.of("new"));
    }

    @Test
    void aBeansInitializerAndALenientReadersEmptyListAreDefaultsToo() {
        record Tagged(String id, List<String> tags) {}

        assertThat(changes(Schema.of(One.class), Schema.of(Bean.class))).isEmpty();
        assertThat(changes(Schema.of(One.class), Schema.of(Tagged.class).lenient()))
                .isEmpty();
        assertThat(changes(Schema.of(One.class), Schema.of(Tagged.class)))
                .containsExactly("field-added Tagged tags: new consumers");
    }

    @Test
    void anotherSpellingIsOnlyAWarningForOtherLibraries() {
        record Spelled(@JsonProperty("ID") String id) {}

        assertThat(changes(Schema.of(One.class), Schema.of(Spelled.class)))
                .containsExactly("warning field-respelled Spelled id: old consumers");
    }

    @Test
    void anAliasDoesNotSaveAnEnumValueThatFillsAKey() {
        enum Before {
            @JsonAlias("EUROPE")
            EU
        }
        enum After {
            @JsonAlias("EU")
            EUROPE
        }
        record Sent(Before region) {}
        record Resent(After region) {}

        assertThat(changes(Schema.of(Sent.class), Schema.of(Resent.class))).isEmpty();
        assertThat(Diffs.between(
                        Contract.of(Event.of(ShopContract.ORDERS, "in.{region}", Sent.class)
                                .consumedBy(WORK)),
                        Contract.of(Event.of(ShopContract.ORDERS, "in.{region}", Resent.class)
                                .consumedBy(WORK))))
                .extracting(Diffs::brief)
                .containsExactly("route-moved Resent: old consumers");
    }

    @Test
    void aLengthInCodePointsIsTheSameInADocumentThatListsItOnlyAsARule() {
        record Brief(@CodePointLength(min = 2, max = 3) String id) {}
        Contract contract = contract(Schema.of(Brief.class));
        String earlier = AsyncApi.of(contract).json().getOrThrow().replaceAll("\"m..Length\": \\d,", "");

        assertThat(earlier).doesNotContain("maxLength");
        assertThat(Baseline.parse(earlier).getOrThrow().diff(contract).getOrThrow())
                .isEmpty();
    }

    @Test
    void anEarlierVersionNeedsAnUpgradeWhoseTypeStillReadsIt() {
        assertThat(changes(Schema.of(One.class), Schema.of(Two.class).version(2)))
                .contains("version-unread Two: new consumers");
        assertThat(changes(Schema.of(Three.class), SECOND)).contains("field-added Two (version 1).id: new consumers");
        assertThat(changes(SECOND, SECOND)).isEmpty();
    }

    @Test
    void anRpcMayNotRaiseTheVersionsOfItsRequestAndItsReplyAtOnce() {
        Contract before = Contract.of(Rpc.of(WORK, One.class, One.class));

        assertThat(Diffs.between(before, Contract.of(Rpc.of(WORK, Schema.of(One.class), SECOND))))
                .singleElement()
                .asString()
                .contains("Deploy the callers first");
        assertThat(Diffs.between(before, Contract.of(Rpc.of(WORK, SECOND, SECOND))))
                .singleElement()
                .matches(Change::isBreaking);
    }

    @Test
    void anOlderBaselineFindsWhatTheLatestCannot() {
        Baseline first = baseline(Schema.of(One.class));
        Baseline second = baseline(SECOND);

        assertThat(second.diff(contract(THIRD)).getOrThrow()).noneMatch(Change::isBreaking);
        for (Baseline both : List.of(first.and(second), second.and(first.stored()))) {
            assertThat(both.diff(contract(THIRD)).getOrThrow())
                    .filteredOn(Change::isBreaking)
                    .singleElement()
                    .asString()
                    .contains("no longer read in version 1");
        }
    }

    @Test
    void aStoredReleaseHasMessagesButNoReaders() {
        record Renamed(@JsonAlias("id") String key) {}
        Contract renamed = contract(Schema.of(Renamed.class));

        assertThat(baseline(Schema.of(One.class)).diff(renamed).getOrThrow()).hasSize(1);
        assertThat(baseline(Schema.of(One.class)).stored().diff(renamed).getOrThrow())
                .isEmpty();
    }

    @Test
    void aLineAcceptsOneFindingAndNoOtherAtItsPlace(@TempDir Path folder) throws IOException {
        enum Few {
            A
        }
        enum More {
            A,
            B,
            C
        }
        record Before(Few kind) {}
        record After(More kind) {}
        List<Change> changes = Diffs.between(contract(Schema.of(Before.class)), contract(Schema.of(After.class)));
        Path file = Files.writeString(
                folder.resolve("accepted.txt"),
                "# Nobody sends B yet.\r\nbreaking  " + changes.get(0) + "\r\n\r\nAfter kind\r\n");

        assertThat(AcceptedChanges.read(file).getOrThrow().applyTo(changes))
                .map(change -> change.kind() + " " + change.isAccepted() + " " + change.isBreaking())
                .containsExactly(
                        "enum-value-added true false", "enum-value-added false true", "accepted-nothing false false");
        assertThat(AcceptedChanges.read(folder.resolve("none")).toString()).contains("none does not exist");
    }

    private record Booking(String name, Schema<?> schema, List<String> problems, String diagram)
            implements StateMachine {
        static Contract of(Schema<?> states) {
            return Contract.of(ShopContract.ORDERS, new Booking("booking", states, List.of(), ""));
        }
    }

    sealed interface Earlier {
        record Paying(String id) implements Earlier {}
    }

    sealed interface Extended {
        record Paying(String id) implements Extended {}

        record Refunding(String id) implements Extended {}
    }

    @Test
    void aWorkflowMayGainAStateButMustReadThoseThatAreStored() {
        Contract earlier = Booking.of(Schema.of(Earlier.class));
        Contract extended = Booking.of(Schema.of(Extended.class));
        Schema<Earlier> upgrading =
                Schema.of(Earlier.class).version(2).upgrade(1, Extended.class, old -> new Earlier.Paying(""));

        assertThat(Diffs.between(earlier, extended)).isEmpty();
        assertThat(Diffs.between(extended, earlier))
                .singleElement()
                .asString()
                .startsWith("workflow \"booking\": lost the case \"Refunding\". Breaks stored instances.")
                .contains("upgrade()");
        assertThat(Diffs.between(extended, Booking.of(upgrading))).isEmpty();
        assertThat(Diffs.between(earlier, Contract.of(ShopContract.ORDERS)))
                .extracting(Change::kind)
                .containsExactly("workflow-removed");
    }

    private static Contract contract(Schema<?> schema) {
        return Contract.of(Command.of(WORK, schema));
    }

    private static Baseline baseline(Schema<?> schema) {
        return Baseline.parse(AsyncApi.of(contract(schema)).json().getOrThrow()).getOrThrow();
    }

    private static List<String> changes(Schema<?> before, Schema<?> after) {
        return Diffs.between(contract(before), contract(after)).stream()
                .map(Diffs::brief)
                .toList();
    }
}
