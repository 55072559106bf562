package io.github.amqpcontract.bench.measure;

/** One part of the report. It prints Markdown through the environment, and throws if any message goes missing. */
@FunctionalInterface
public interface ReportSection {
    void run(BenchEnvironment bench) throws Exception;
}
