package io.github.amqpcontract.spring;

import io.github.amqpcontract.client.Health;
import java.util.function.BiConsumer;

/** Tells the health indicator of parts such as dispatchers and workflows, by name, with no type of an optional module. */
interface HealthParts {
    void report(BiConsumer<String, Health> to);
}
