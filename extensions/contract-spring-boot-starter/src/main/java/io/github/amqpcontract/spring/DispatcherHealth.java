package io.github.amqpcontract.spring;

import io.github.amqpcontract.client.Health;

/** Lets the health indicator ask the dispatcher without needing contract-jdbc on the class path. */
interface DispatcherHealth {
    Health health();
}
