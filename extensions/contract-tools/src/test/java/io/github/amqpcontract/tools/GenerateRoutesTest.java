package io.github.amqpcontract.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.github.amqpcontract.Queue;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The routes, queues and defaults that come of documents in other tools' manners. */
class GenerateRoutesTest {
    @TempDir
    Path folder;

    @Test
    void messagesThatAreSentOneByOneAndReceivedTogetherShareOneEvent() throws Exception {
        CompiledContract compiled = CompiledContract.of(folder, """
                asyncapi: 3.0.0
                channels:
                  parcels:
                    address: parcel.changed
                    messages:
                      packed: {payload: {required: [kind, id], properties: {kind: {const: packed}, id: {type: string}}}}
                      lost: {payload: {required: [kind], properties: {kind: {const: lost}}}}
                operations:
                  sendPacked: {action: send, channel: {$ref: '#/channels/parcels'}, messages: [{$ref: '#/channels/parcels/messages/packed'}]}
                  sendLost: {action: send, channel: {$ref: '#/channels/parcels'}, messages: [{$ref: '#/channels/parcels/messages/lost'}]}
                  track: {action: receive, channel: {$ref: '#/channels/parcels'}}
                """);

        assertThat(compiled.topology().routes()).hasSize(1);
        assertThat(compiled.topology().sources()).hasSize(1);
        for (String body : List.of("{\"kind\":\"packed\",\"id\":\"1\"}", "{\"kind\":\"lost\"}")) {
            assertThat(compiled.reread("PARCELS", body, Map.of())).isEqualTo(body);
        }
    }

    @Test
    void whatVersionTwoLeavesOutGetsASafeDefaultAndANote() throws Exception {
        CompiledContract compiled = CompiledContract.of(folder, """
                asyncapi: 2.6.0
                channels:
                  user.{region}.joined:
                    subscribe: {operationId: sendUserJoined, message: {$ref: '#/components/messages/UserJoined'}}
                    publish: {operationId: welcome, message: {$ref: '#/components/messages/UserJoined'}}
                  device.{id}.seen:
                    bindings: {amqp: {exchange: {name: devices, type: topic}, queue: {name: tracking, durable: false}}}
                    publish: {operationId: track, message: {name: Seen, contentType: text/plain, payload: {type: string}}}
                  news:
                    bindings: {amqp: {exchange: {name: all, type: fanout}, queue: {exclusive: true}}}
                    publish: {operationId: show, message: {name: Headline, payload: {type: string}}}
                components:
                  messages:
                    UserJoined: {payload: {required: [region], properties: {region: {type: string}}}}
                """);

        assertThat(compiled.source())
                .contains(
                        "USER_JOINED = Event.of(API, \"user.{region}.joined\", UserJoined.class);",
                        "Queue.perInstance(\"api.show\");",
                        "WELCOME = USER_JOINED.consumedBy(API_WELCOME);",
                        "Queue.quorum(\"api.welcome\").deadLetterQueue();",
                        "Queue.classic(\"tracking\").durable(false).deadLetterQueue();",
                        "Event.of(DEVICES, \"device.any.seen\", Schema.text());",
                        "TRACK = SEEN.consumedBy(TRACKING, \"device.*.seen\");");
        assertThat(compiled.notes())
                .contains(
                        "#/channels/user.{region}.joined: It names no exchange",
                        "#/channels/user.{region}.joined/publish: It names no queue",
                        "goes to \"tracking.dlq\"");
    }

    @Test
    void aReplyMakesAnRpcAndSoDoesACorrelatedAnswerOnANamelessQueue() throws Exception {
        CompiledContract compiled = CompiledContract.of(folder, """
                asyncapi: 3.1.0
                channels:
                  prices: {address: prices, bindings: {amqp: {is: queue}}, messages: {ask: {payload: {properties: {sku: {type: string}}}}}}
                  answers: {address: null, messages: {price: {payload: {properties: {cents: {type: integer}}}}}}
                  words:
                    address: words
                    bindings: {amqp: {is: queue}}
                    messages: {word: {correlationId: {location: $message.header#/id}, payload: {type: string}}}
                  back:
                    address: '{name}'
                    bindings: {amqp: {is: queue, queue: {exclusive: true}}}
                    messages: {length: {correlationId: {location: $message.header#/id}, payload: {type: integer}}}
                operations:
                  quote: {action: receive, channel: {$ref: '#/channels/prices'}, reply: {channel: {$ref: '#/channels/answers'}}}
                  measure: {action: send, channel: {$ref: '#/channels/words'}}
                  onLength: {action: receive, channel: {$ref: '#/channels/back'}}
                """);

        assertThat(compiled.source())
                .contains(
                        "Rpc<Ask, Price, Void> QUOTE = Rpc.of(PRICES,",
                        "Rpc<Word, Length, Void> MEASURE = Rpc.of(WORDS,");
        assertThat(compiled.topology().routes()).hasSize(2);
    }

    @Test
    void theTypeScriptLibrarysBindingsRetriesAndDeadLettersAreKept() throws Exception {
        CompiledContract compiled = CompiledContract.of(folder, """
                asyncapi: 3.1.0
                channels:
                  mail:
                    address: mail
                    description: "AMQP Queue: mail (bound to exchange 'shop' with routing key 'cart.#'). Dead-letters to 'dead'."
                    x-amqp-retry: {mode: ttl-backoff, maxRetries: 2, initialDelayMs: 5000}
                    bindings: {amqp: {is: queue, queue: {name: mail, type: quorum, arguments: {x-dead-letter-exchange: dead}}}}
                    messages: {notifyMessage: {payload: {properties: {id: {type: string}}}}}
                  letters:
                    address: letters
                    description: "AMQP Queue: letters (bound to exchange 'dead')"
                    bindings: {amqp: {is: queue, queue: {name: letters, type: quorum}}}
                  dead: {address: dead, bindings: {amqp: {is: routingKey, exchange: {name: dead, type: fanout}}}}
                  shop:
                    address: shop
                    bindings: {amqp: {is: routingKey, exchange: {name: shop, type: topic}}}
                    messages:
                      filledMessage: {payload: {properties: {id: {type: string}, items: {type: integer}}}}
                      emptiedMessage: {payload: {properties: {id: {type: string}}}}
                operations:
                  filled: {action: send, channel: {$ref: '#/channels/shop'}, messages: [{$ref: '#/channels/shop/messages/filledMessage'}], bindings: {amqp: {cc: [cart.filled]}}}
                  emptied: {action: send, channel: {$ref: '#/channels/shop'}, messages: [{$ref: '#/channels/shop/messages/emptiedMessage'}], bindings: {amqp: {cc: [cart.emptied]}}}
                  notify: {action: receive, channel: {$ref: '#/channels/mail'}}
                """);

        assertThat(compiled.source())
                .contains(
                        "Queue.quorum(\"mail\").retry(Retry.ttlBackoff().maxRetries(2).initialDelay(Duration.ofSeconds(5))).deadLetter(DEAD);",
                        "Binding.of(DEAD, LETTERS, \"\")",
                        "Event.of(SHOP, \"cart.filled\", Filled.class);",
                        "sealed interface NotifyEvent permits Filled, Emptied",
                        "consumedBy(MAIL, \"cart.#\")");
        assertThat(compiled.topology().isCompatibleWithTypeScript()).isTrue();
    }

    @Test
    void springwolfsKeyIsReadFromBehindItsExchange() throws Exception {
        GeneratedContract generated =
                CompiledContract.from(folder, """
                asyncapi: 3.0.0
                info: {x-generator: springwolf}
                channels:
                  c: {address: orders_order.placed, bindings: {amqp: {exchange: {name: orders}}}, messages: {m: {}}}
                """).generate().getOrThrow();

        assertThat(generated.source()).contains("Event.of(ORDERS, \"order.placed\"");
    }

    @Test
    void theOptionExistingLeavesOnlyWhatWeAddToUs() throws Exception {
        CompiledContract compiled =
                CompiledContract.of(folder, CompiledContract.from(folder, """
                asyncapi: 2.6.0
                info: {x-generator: springwolf}
                channels:
                  billing:
                    bindings: {amqp: {exchange: {name: orders, type: direct}, queue: {name: billing}}}
                    publish:
                      operationId: billing_publish_bill
                      bindings: {amqp: {cc: [placed]}}
                      message: {name: com.example.dto.PlacedDto, payload: {properties: {id: {type: string}}}}
                """).existing(true));

        assertThat(compiled.topology().queues())
                .extracting(Queue::name, Queue::isExisting)
                .containsExactlyInAnyOrder(tuple("billing", true), tuple("billing.dlq", false));
        assertThat(compiled.source())
                .contains(
                        "Exchange.direct(\"orders\").existing()",
                        "Subscription<PlacedDto> BILL",
                        "\"placed\"",
                        "compatibleWithSpringAmqp()");
    }
}
