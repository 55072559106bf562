package io.github.amqpcontract.worker;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Command;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import jakarta.validation.constraints.Min;
import org.junit.jupiter.api.Test;

class DeliveryTest {
    public record Job(@Min(0) int number) {}

    private final Command<Job> jobs =
            Command.of(Exchange.topic("x"), "job", Queue.quorum("q").dropPoison(), Job.class);

    @Test
    void canBeMadeForAHandlersOwnTest() {
        Delivery<Job> delivery = Delivery.of(jobs, new Job(1)).getOrThrow();

        assertThat(delivery.routingKey() + " " + delivery.attempt() + " " + delivery.payload())
                .isEqualTo("job 1 Job[number=1]");
        assertThat(delivery.offset()).isEmpty();
        assertThat(Delivery.of(jobs, new Job(-1)).isErr()).isTrue();
    }
}
