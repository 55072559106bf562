package io.github.amqpcontract.micrometer;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.jdbc.Outbox;
import io.github.amqpcontract.jdbc.OutboxDispatcher;
import io.github.amqpcontract.micrometer.MeteredShop.Price;
import io.github.amqpcontract.micrometer.MeteredShop.Quote;
import io.github.amqpcontract.worker.Worker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Runs the page's own example, and compares the page with the scrape. */
class MetricsPageTest extends MeteredTest {
    private static final Path PAGE = Path.of("../../docs/monitoring.md");
    private static final Pattern SELECTOR = Pattern.compile("(amqp_contract_\\w+)(?:\\{([^}]*)})?");
    private static final Pattern MATCHER = Pattern.compile("(\\w+)(?:=~|!~|!=|=)\"([^\"]*)\"");
    private static final Pattern METER_ROW =
            Pattern.compile("(?m)^\\| `(amqp\\.contract\\.[a-z.]+)` \\| (Counter|Timer|Gauge)");

    @Test
    void theAlertsAndTheTableNameWhatPrometheusIsGiven() throws IOException, SQLException {
        runTheExample(broker.uri());
        String page = Files.readString(PAGE);
        int start = page.indexOf("```yaml\ngroups:");
        List<MatchResult> selectors = SELECTOR.matcher(page.substring(start, page.indexOf("```\n", start)))
                .results()
                .toList();

        assertThat(selectors).hasSizeGreaterThan(10).allSatisfy(this::isInTheScrape);
        assertThat(METER_ROW.matcher(page).results().map(row -> row.group(1)))
                .containsExactlyInAnyOrderElementsOf(registry.getMeters().stream()
                        .map(meter -> meter.getId().getName())
                        .distinct()
                        .toList());
    }

    /** Each value that it matches or leaves out must exist too, so that a misspelt one cannot silence an alert. */
    private void isInTheScrape(MatchResult selector) {
        String name = selector.group(1);
        assertThat(series(name)).as(name).isNotEmpty();
        MATCHER.matcher(String.valueOf(selector.group(2))).results().forEach(matcher -> {
            for (String value : matcher.group(2).split("\\|", -1)) {
                assertThat(series(name, matcher.group(1) + "=" + value))
                        .as("%s in %s", value, selector.group())
                        .isNotEmpty();
            }
        });
    }

    private void runTheExample(String uri) throws SQLException {
        ContractMetrics metrics = ContractMetrics.of(MeteredShop.CONTRACT);
        metrics.bindTo(registry);

        Client.Builder clientBuilder = metrics.instrument(Client.builder(MeteredShop.CONTRACT));
        Worker.Builder workerBuilder = metrics.instrument(Worker.builder(MeteredShop.CONTRACT));

        workerBuilder
                .partial()
                .handle(MeteredShop.BILL, delivery -> Result.ok())
                .serve(
                        MeteredShop.QUOTE,
                        request -> request.payload().sku().equals("known")
                                ? Result.ok(new Price(5))
                                : Result.err(new MeteredShop.UnknownSku("unknown")));

        Client client = metrics.observe(clientBuilder.uri(uri).connect().getOrThrow());
        Worker worker = metrics.observe(workerBuilder.uri(uri).start().getOrThrow());

        try (client;
                worker;
                var database = new WatchedDatabase();
                OutboxDispatcher dispatcher =
                        Outbox.of(database).dispatcher(client).start().getOrThrow()) {
            Outbox outbox = Outbox.of(database);

            OutboxMetrics backlog = OutboxMetrics.of(outbox);
            backlog.bindTo(registry);
            metrics.observeDispatcher(dispatcher::health);

            try (backlog) {
                database.addOrder(outbox);
                for (String sku : List.of("known", "unknown")) {
                    var unused = client.call(MeteredShop.QUOTE, new Quote(sku), Duration.ofSeconds(30));
                }
                awaitValue(3, "amqp_contract_deliveries_total", "outcome=handled");
                awaitValue(1, "amqp_contract_publishes_total");
            }
        }
    }
}
