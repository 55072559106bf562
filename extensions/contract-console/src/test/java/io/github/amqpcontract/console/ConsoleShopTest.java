package io.github.amqpcontract.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Sensitive;
import io.github.amqpcontract.jdbc.Outbox;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.wire.MigrationStep;
import io.github.amqpcontract.wire.Replacement;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@AmqpTest
class ConsoleShopTest {
    record SignUp(@Sensitive String phone) {}

    @Test
    void aReplacedQueueIsOneCardWithItsProgress(TestBroker broker) throws IOException {
        ShopFixtures.declare(broker);
        Replacement replacement =
                Replacement.in(ShopFixtures.CONTRACT.check().getOrThrow()).get(0);
        for (MigrationStep step : List.of(MigrationStep.BEGUN, MigrationStep.SWITCHED)) {
            broker.channel().exchangeDeclare(replacement.record(step).name(), "fanout");
        }
        broker.publish(Encoded.builder("", "billing-2").build());
        broker.publish(ConsoleFixtures.letter("old", "no card")
                .to("", "billing.dlq")
                .header("x-failed-queue", "billing")
                .build());
        try (ConsoleCaller page = new ConsoleCaller(ConsoleFixtures.console(ShopFixtures.CONTRACT, broker))) {
            JsonNode card = page.awaitAnswer(
                            "state",
                            state -> !state.at("/broker/connecting").asBoolean()
                                    && state.at("/broker/queues/billing-2/replacement")
                                            .isObject())
                    .at("/broker/queues/billing-2");

            assertThat(page.get("contract").path("nodes").findValuesAsText("name"))
                    .doesNotContain("billing");
            assertThat(card.at("/replacement/phase").asText()).isEqualTo("finishing the old queue");
            assertThat(Stream.of("/depth", "/replacement/left", "/dead")
                            .map(path -> card.at(path).asInt()))
                    .containsExactly(4, 3, 1);
            assertThat(page.read(1).at("/page/queues/0/queue").asText()).isEqualTo("billing-2");
        }
    }

    @Test
    void namesTheDeployedServicesThatPublishAndHandle(TestBroker broker, @TempDir Path folder) throws IOException {
        try (ConsoleCaller page = new ConsoleCaller(
                ConsoleFixtures.console(ShopFixtures.CONTRACT, broker).deployed(ShopFixtures.deployed(folder)))) {
            JsonNode services = seen(page, "services");

            assertThat(Stream.of("route:ShopFixtures.PLACED", "route:ShopFixtures.UNHEARD", "queue:billing-2")
                            .map(id -> services.path("byNode").path(id).toString()))
                    .containsExactly("[\"storefront\"]", "[]", "[\"accounts\"]");
            assertThat(services.at("/elsewhere/ShopFixtures.PLACED").toString())
                    .isEqualTo("[{\"queue\":\"analytics\",\"handlers\":[\"insights\"]}]");
        }
    }

    @Test
    void showsTheOutboxAndTheWorkflowsOfADatabase(TestBroker broker) throws SQLException {
        try (ConsoleCaller page =
                new ConsoleCaller(ConsoleFixtures.console(Contract.of(), broker).database(ShopFixtures.database()))) {
            JsonNode outbox = seen(page, "outbox");

            assertThat(outbox.path("pending").asInt()).isEqualTo(2);
            assertThat(outbox.path("parkedRows").findValuesAsText("lastError"))
                    .containsExactly("no queue takes <b>it</b>");
            assertThat(seen(page, "workflows").findValuesAsText("instances")).containsExactly("2", "1", "1");
            assertThat(seen(page, "workflows/oldest?workflow=booking&state=Paying")
                            .findValuesAsText("key"))
                    .containsExactly("P-1", "P-2");
        }
    }

    @Test
    void anOutboxRowDoesNotShowTheKeysOfASensitiveMessage(TestBroker broker) throws SQLException {
        Event<SignUp> signedUp = Event.of(Exchange.topic("people"), "joined.{phone}", SignUp.class)
                .partitionedBy("phone")
                .externalConsumers();
        DataSource database = ShopFixtures.database();
        try (Connection connection = database.getConnection();
                Statement sql = connection.createStatement()) {
            connection.setAutoCommit(false);
            Outbox.of(database)
                    .add(connection, signedUp, new SignUp("7700900123"))
                    .getOrThrow();
            sql.execute("UPDATE amqp_outbox SET status = 'parked', last_error = 'nothing takes ' || routing_key");
            connection.commit();
        }
        try (ConsoleCaller page = new ConsoleCaller(
                ConsoleFixtures.console(Contract.of(signedUp), broker).database(database))) {
            assertThat(seen(page, "outbox").toString())
                    .contains("nothing takes joined.{phone}")
                    .doesNotContain("7700900123");
        }
    }

    @Test
    void aDatabaseThatCannotBeReadIsNotShownAsEmpty(TestBroker broker) {
        JdbcDataSource withNoTables = new JdbcDataSource();
        withNoTables.setURL("jdbc:h2:mem:");
        try (ConsoleCaller page =
                new ConsoleCaller(ConsoleFixtures.console(Contract.of(), broker).database(withNoTables))) {
            for (String path : List.of("outbox", "workflows")) {
                assertThat(page.awaitAnswer(path, look -> look.path("problem").isTextual())
                                .path("value")
                                .isNull())
                        .isTrue();
            }
        }
    }

    private static JsonNode seen(ConsoleCaller page, String path) {
        JsonNode look = page.awaitAnswer(path, each -> each.hasNonNull("value") || each.hasNonNull("problem"));
        assertThat(look.path("problem").textValue()).isNull();
        return look.path("value");
    }
}
