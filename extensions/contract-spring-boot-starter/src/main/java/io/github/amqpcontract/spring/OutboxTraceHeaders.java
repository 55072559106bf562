package io.github.amqpcontract.spring;

import java.util.Map;
import java.util.function.Supplier;

/** The headers that keep an outbox's message in its trace. It lets the outbox's beans do without Micrometer's types. */
record OutboxTraceHeaders(Supplier<Map<String, String>> supplier) {}
