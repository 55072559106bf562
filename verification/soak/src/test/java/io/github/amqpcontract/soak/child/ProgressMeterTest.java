package io.github.amqpcontract.soak.child;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ProgressMeterTest {
    @Test
    void workThatMayHaveBeenUnderWayProvesNoRecovery() {
        var meter = new ProgressMeter(2);
        meter.succeeded(10);

        meter.succeeded(50);
        meter.succeeded(51);
        assertThat(meter.flowingSince()).isEqualTo(10);

        meter.succeeded(52);
        assertThat(meter.flowingSince()).isEqualTo(50);
        assertThat(meter.done()).isEqualTo(4);
    }
}
