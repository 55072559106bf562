package io.github.amqpcontract.bench.measure;

/** One round. The rate is in messages a second, and the rest is for each message. Only Linux counts the writes. */
public record RoundSample(
        double rate,
        double cpuMicros,
        double allocatedBytes,
        double writes,
        double brokerCpuMicros,
        double databaseCpuMicros) {}
