package io.github.amqpcontract.spring;

/** A bean of the starter's that adds meters or spans. It comes before the application's middleware, and so is outside it. */
record BuilderInstrumentation(ClientCustomizer client, WorkerCustomizer worker) {}
