package io.github.amqpcontract.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.amqpcontract.bench.measure.BenchEnvironment;
import io.github.amqpcontract.bench.measure.BenchSettings;
import io.github.amqpcontract.bench.measure.MedianAndRange;
import io.github.amqpcontract.bench.peers.OrderWorkload;
import io.github.amqpcontract.testkit.node.RabbitInstallation;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BenchTest {
    @Test
    void everyPeerMovesAllItsMessagesAndIsReported(@TempDir Path folder) throws Exception {
        assumeTrue(RabbitInstallation.find().isPresent(), "the benchmark starts a node of the installed RabbitMQ");
        var report = new StringBuilder();
        Path chart = folder.resolve("chart.svg");
        Pattern rows = Pattern.compile("^(?!Inbox|Keyed|Commit|Start|RPC,|16 pipe|Consume (64|with|from))");
        var settings = new BenchSettings(1, 0.002, rows, BenchSettings.ANY, chart, false);

        try (var bench = new BenchEnvironment(settings, report::append)) {
            for (String section : List.of("main", "retry", "latency", "rpc", "floors")) {
                Bench.sections().get(section).run(bench);
            }
        }

        assertThat(report.toString())
                .contains("| Ours | Plain | Spring | Hand-tuned | Ours ÷ Plain | Ours ÷ Spring | Ours ÷ Hand-tuned |")
                .containsPattern("\\| Consume, prefetch 10 (\\| \\d[^|]*){7}\\|")
                .containsPattern("\\| At once (\\| \\d[^|]*){7}\\|")
                .containsPattern("\\| One caller (\\| \\d[^|]*){7}\\|")
                .containsPattern("\\| Consume, prefetch 250 \\| \\d.*\\| Spring \\|.*\\| 2.0, (met|missed) \\|")
                .contains("p99 ÷ Plain");
        var svg = DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(chart.toFile());
        assertThat(svg.getElementsByTagName("path").getLength()).isEqualTo(15);
    }

    @Test
    void bodiesHaveTheStatedSizes() {
        assertThat(size(OrderWorkload.QUORUM, 0))
                .isEqualTo(size(OrderWorkload.QUORUM, 399_999))
                .isEqualTo(223);
        assertThat(size(OrderWorkload.LARGE, 0)).isBetween(65_536 - 50, 65_536 + 50);
    }

    @Test
    void aSpreadIsTheMedianAndTheExtremesToThreeDigits() {
        assertThat(MedianAndRange.of(List.of(38_649.0, 9.876, 120_400.0), rate -> rate))
                .hasToString("38,600 (9.88–120,000)");
        assertThat(MedianAndRange.of(List.of(1.0, 2.0, 4.0, 8.0), rate -> rate).median())
                .isEqualTo(3.0);
    }

    private static int size(OrderWorkload workload, int number) {
        return workload.orders()
                .message(workload.order(number))
                .encode()
                .getOrThrow()
                .bodySize();
    }
}
