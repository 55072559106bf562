package io.github.amqpcontract.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Subscription;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FleetCommandsTest {
    private static final Exchange ORDERS = Exchange.topic("orders");

    public record Sold(String id, int total) {}

    public record Slim(String id) {}

    public static final class Seller {
        public static final Event<Sold> SOLD =
                Event.of(ORDERS, "order.sold", Sold.class).externalConsumers();

        private Seller() {}
    }

    public static final class NextSeller {
        public static final Event<Slim> SOLD =
                Event.of(ORDERS, "order.sold", Slim.class).externalConsumers();

        private NextSeller() {}
    }

    public static final class Biller {
        public static final Subscription<Sold> BILL =
                Seller.SOLD.consumedBy(Queue.quorum("invoices").deadLetterQueue());

        private Biller() {}
    }

    @TempDir
    Path deployed;

    @BeforeEach
    void recordTheDeploys() throws IOException {
        Files.writeString(
                deployed.resolve("shop.json"),
                CommandRun.of("asyncapi", Seller.class.getName(), "--service", "shop")
                        .out());
        Files.writeString(
                deployed.resolve("billing.json"),
                CommandRun.of("asyncapi", Biller.class.getName(), "--service", "billing")
                        .out());
    }

    @Test
    void canDeployNamesTheServiceQueueAndFieldUntilThatIsAccepted(@TempDir Path elsewhere) throws IOException {
        assertThat(canDeploy(Seller.class).code()).isZero();
        CommandRun refused = canDeploy(NextSeller.class);
        assertThat(refused.code()).isEqualTo(1);
        assertThat(refused.out()).contains("SOLD total", "billing (invoices)");

        Path accepted = Files.writeString(
                elsewhere.resolve("accepted.txt"),
                refused.out().lines().findFirst().orElseThrow());
        CommandRun passed = canDeploy(NextSeller.class, "--accept", accepted.toString(), "--strict");
        assertThat(passed.code()).isZero();
        assertThat(passed.out())
                .startsWith("accepted  SOLD total")
                .contains("0 breaking changes, 0 warnings, 1 accepted");
    }

    @Test
    void whatAServicePublishesCanBeSaid() {
        assertThat(canDeploy(Seller.class, "--publishes", "-").out()).contains("no longer fed by shop");
        assertThat(canDeploy(Seller.class, "--publishes", "").out()).contains("no longer fed by shop");
        assertThat(canDeploy(Seller.class, "--publishes", "SOLD,BOUGHT").code()).isEqualTo(2);
    }

    @Test
    void aDocumentOfAnotherToolStopsBothCommands() throws IOException {
        assertThat(CommandRun.of("diagram", "--deployed", deployed.toString()).out())
                .contains("\"shop\"", "\"billing\"", "\"invoices\"");
        Files.writeString(deployed.resolve("other.yaml"), "asyncapi: 3.0.0");

        for (CommandRun run :
                List.of(canDeploy(Seller.class), CommandRun.of("diagram", "--deployed", deployed.toString()))) {
            assertThat(run.code()).isEqualTo(2);
            assertThat(run.err()).contains("other.yaml");
        }
    }

    @Test
    void diffTakesSeveralBaselinesAndSaysWhichOneAFindingIsAgainst() throws IOException {
        String shop = deployed.resolve("shop.json").toString();
        String next = Files.writeString(
                        deployed.resolve("next.json"),
                        CommandRun.of("asyncapi", NextSeller.class.getName()).out())
                .toString();

        CommandRun run = CommandRun.of("diff", shop, next, NextSeller.class.getName());
        assertThat(run.code()).isEqualTo(1);
        assertThat(run.out()).contains("Found against " + shop + ".");
        assertThat(CommandRun.of("diff", next, "--stored", shop, NextSeller.class.getName())
                        .code())
                .isZero();
        assertThat(CommandRun.of("diff", NextSeller.class.getName()).code()).isEqualTo(2);
    }

    private CommandRun canDeploy(Class<?> contract, String... more) {
        return CommandRun.of(Stream.concat(
                        Stream.of(
                                "can-deploy",
                                contract.getName(),
                                "--service",
                                "shop",
                                "--deployed",
                                deployed.toString()),
                        Stream.of(more))
                .toArray(String[]::new));
    }
}
