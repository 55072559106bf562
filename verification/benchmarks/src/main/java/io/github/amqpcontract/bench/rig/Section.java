package io.github.amqpcontract.bench.rig;

/** One part of the report. It prints Markdown through the lab, and throws if any message goes missing. */
@FunctionalInterface
public interface Section {
    void run(Lab lab) throws Exception;
}
