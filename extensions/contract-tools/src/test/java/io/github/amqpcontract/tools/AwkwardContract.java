package io.github.amqpcontract.tools;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Rpc;
import java.util.List;

/** A contract whose names mean something in Mermaid, Markdown, HTML, YAML, a reference or a terminal. */
public final class AwkwardContract {
    static final List<String> NAMES = List.of(
            "end",
            "a\"]) --> b[\"c",
            "<b>bold</b> & <img src=x>",
            "`*stars* _and_ [links](x)`",
            "%%{init: {}}%% #35; fa:fa-car $$x$$",
            "1. direction TB",
            "backwards\u202e",
            "a/b~c?d#e {f}",
            "größe.注文");

    record Odd(
            @JsonProperty("a/b~c") String si$e,
            @JsonProperty("no\u202e: yes") boolean flag) {}

    private AwkwardContract() {}

    static Contract contract() {
        Event<Odd> event =
                Event.of(Exchange.direct("ex \"|\""), "a#?|\"b", Odd.class).summary("\u001b[2J\u009b2J\u202e");
        Contract contract = Contract.of(
                Event.of(Exchange.topic("t"), "odd.{si$e}", Odd.class).externalConsumers(),
                Command.of(Queue.classic("{do}").dropPoison(), Odd.class),
                Rpc.of(Queue.classic("{ask}").dropPoison(), Odd.class, Odd.class));
        for (String name : NAMES) {
            contract =
                    contract.and(Contract.of(event.consumedBy(Queue.quorum(name).deadLetterQueue())));
        }
        return contract;
    }
}
