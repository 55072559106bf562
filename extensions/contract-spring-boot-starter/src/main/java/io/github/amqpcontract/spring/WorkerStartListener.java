package io.github.amqpcontract.spring;

import io.github.amqpcontract.worker.Worker;

/** A bean of the starter's that hears each time the worker has started. */
interface WorkerStartListener {
    void started(Worker worker);
}
