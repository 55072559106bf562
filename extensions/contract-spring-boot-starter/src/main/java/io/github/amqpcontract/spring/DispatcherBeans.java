package io.github.amqpcontract.spring;

import io.github.amqpcontract.client.Health;
import java.util.function.BiConsumer;

/** Tells the health indicator of the application's own dispatchers, by their beans' names, with no type of contract-jdbc. */
interface DispatcherBeans {
    void report(BiConsumer<String, Health> to);
}
