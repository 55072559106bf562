package io.github.amqpcontract.tools;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.tools.document.PrintableText;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DiagramTest {
    private static final Pattern LABEL = Pattern.compile("\"([^\"]*)\"");

    @Test
    void showsRoutesExchangesQueuesRetriesAndDeadLetters() {
        assertThat(Diagram.mermaid(Contract.of(ShopContract.BILL, ShopContract.QUOTE))
                        .getOrThrow())
                .isEqualTo("""
                flowchart LR
                  exchange1{{"orders<br/>topic exchange"}}
                  exchange2{{"billing.dlx<br/>fanout exchange"}}
                  queue3[("billing<br/>quorum queue")]
                  queue4[("billing.dlq<br/>quorum queue")]:::dead
                  queue5[("quotes<br/>classic queue")]
                  route6(["Placed<br/>event"])
                  route6 -->|"order.{region}.{tenant}.placed"| exchange1
                  route7(["Quote<br/>RPC"])
                  route7 <-->|"replies Price"| queue5
                  exchange2 --> queue4
                  exchange1 -->|"order.#42;.#42;.placed"| queue3
                  wait8["3 retries<br/>after 1 s to 4 s"]
                  queue3 <-.-> wait8
                  queue3 -.->|"dead letters"| exchange2
                  dropped9["dropped"]:::dead
                  queue5 -.->|"failures"| dropped9
                  classDef dead stroke:#c0392b,stroke-width:2px
                """);
    }

    @Test
    void aCommandWithNoExchangePointsAtItsQueue() {
        Contract direct = Contract.of(Command.of(Queue.quorum("jobs").dropPoison(), ShopContract.Ship.class));

        assertThat(Diagram.mermaid(direct).getOrThrow())
                .contains("queue1[(\"jobs<br/>", "route2 --> queue1")
                .doesNotContain("exchange");
    }

    @Test
    void namesStayTextInsideLabels() {
        String diagram = Diagram.mermaid(AwkwardContract.contract()).getOrThrow();
        List<String> rows = LABEL.matcher(diagram)
                .results()
                .flatMap(label -> Stream.of(label.group(1).split("<br/>", -1)))
                .toList();

        assertThat(rows).allMatch(row -> row.matches("([\\p{L}\\d .,/={}_-]|#\\d+;)*") && !row.contains("direction "));
        assertThat(rows.stream().map(DiagramTest::decode))
                .containsAll(
                        AwkwardContract.NAMES.stream().map(PrintableText::line).toList());
        assertThat(LABEL.matcher(diagram).replaceAll("").lines().skip(1))
                .allMatch(line -> line.matches(" {2}([a-z]+\\d+[-<>.|{}()\\[\\] ]*)+(:::dead)?| {2}classDef dead .*"));
    }

    @Test
    void aBrokenContractIsAnErr() {
        assertThat(Diagram.mermaid(Contract.of(Event.of(ShopContract.ORDERS, "lost", ShopContract.Ship.class)))
                        .isErr())
                .isTrue();
    }

    private static String decode(String row) {
        return Pattern.compile("#(\\d+);")
                .matcher(row)
                .replaceAll(code -> Matcher.quoteReplacement(Character.toString(Integer.parseInt(code.group(1)))));
    }
}
