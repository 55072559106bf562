package io.github.amqpcontract.micrometer;

import static io.github.amqpcontract.micrometer.MeteredShop.CONTRACT;
import static io.github.amqpcontract.micrometer.RecordedSpans.assertChild;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import io.micrometer.observation.ObservationRegistry;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.sdk.trace.data.SpanData;
import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.amqp.core.MessageBuilder;
import org.springframework.amqp.rabbit.connection.CachingConnectionFactory;
import org.springframework.amqp.rabbit.connection.ConnectionFactory;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.amqp.rabbit.listener.SimpleMessageListenerContainer;
import org.springframework.context.support.GenericApplicationContext;

/** The two sides have a tracer each, as two processes would, so only the messages' headers can join their spans. */
@AmqpTest
class SpringAmqpTraceTest {
    @AutoClose
    private final RecordedSpans ours = new RecordedSpans();

    @AutoClose
    private final RecordedSpans springs = new RecordedSpans();

    @Test
    void aTraceRunsFromARabbitTemplateThroughARetryAndOurPublishToSpringsListener(TestBroker broker) {
        ContractTracing tracing = ContractTracing.of(CONTRACT, ours.observations);
        Client client = broker.connect(tracing.instrument(Client.builder(CONTRACT)));
        broker.start(tracing.instrument(Worker.builder(CONTRACT)).partial().handle(MeteredShop.BILL, delivery -> {
            if (delivery.attempt() == 1) {
                return Handler.retry("the bank is away");
            }
            client.publish(
                            MeteredShop.SHIP,
                            new MeteredShop.Ship(delivery.payload().id()))
                    .getOrThrow();
            return Result.ok();
        }));

        try (GenericApplicationContext spring = springApplication(broker)) {
            spring.getBean(RabbitTemplate.class)
                    .send(
                            "orders",
                            "order.eu.placed",
                            MessageBuilder.withBody("{\"id\": \"A-1\", \"region\": \"eu\"}".getBytes(UTF_8))
                                    .setContentType("application/json")
                                    .build());

            SpanData received = springs.one("shipping receive");
            SpanData sent = springs.one("orders/order.eu.placed send");
            List<SpanData> attempts = ours.named("process MeteredShop.BILL", 2);
            SpanData published = ours.one("publish MeteredShop.SHIP");
            assertChild(attempts.get(0), sent);
            assertChild(attempts.get(1), sent);
            assertChild(published, attempts.get(1));
            assertChild(received, published);
            assertThat(attempts)
                    .extracting(span -> span.getStatus().getStatusCode() == StatusCode.ERROR)
                    .containsExactly(true, false);
            assertThat(List.of(attempts.get(1).getKind(), published.getKind()))
                    .containsExactly(SpanKind.CONSUMER, SpanKind.PRODUCER);
        }
    }

    private GenericApplicationContext springApplication(TestBroker broker) {
        var spring = new GenericApplicationContext();
        spring.registerBean(ObservationRegistry.class, () -> springs.observations);
        spring.registerBean(
                CachingConnectionFactory.class, () -> new CachingConnectionFactory(URI.create(broker.uri())));
        spring.registerBean(RabbitTemplate.class, () -> {
            var template = new RabbitTemplate(spring.getBean(ConnectionFactory.class));
            template.setObservationEnabled(true);
            return template;
        });
        spring.registerBean(SimpleMessageListenerContainer.class, () -> {
            var listener = new SimpleMessageListenerContainer(spring.getBean(ConnectionFactory.class));
            listener.setObservationEnabled(true);
            listener.setQueueNames("shipping");
            listener.setReceiveTimeout(50);
            listener.setMessageListener(message -> {});
            return listener;
        });
        spring.refresh();
        return spring;
    }
}
