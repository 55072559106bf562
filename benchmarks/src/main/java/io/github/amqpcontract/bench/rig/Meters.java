package io.github.amqpcontract.bench.rig;

import com.sun.management.OperatingSystemMXBean;
import io.github.amqpcontract.testkit.node.Node;
import java.lang.management.ManagementFactory;
import javax.management.JMException;
import javax.management.ObjectName;

/** A reading of the counters of this whole JVM, collector and compiler included, and of the broker. */
record Meters(long cpuNanos, long allocatedBytes, long brokerCpuNanos) {
    static Meters read(Node broker) throws JMException {
        // By name, as Java 17 has it only from update 9. Unlike a sum over threads, it counts those that have ended.
        Object allocated = ManagementFactory.getPlatformMBeanServer()
                .getAttribute(new ObjectName(ManagementFactory.THREAD_MXBEAN_NAME), "TotalThreadAllocatedBytes");
        return new Meters(
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getProcessCpuTime(),
                (Long) allocated,
                ProcessHandle.of(Long.parseLong(broker.eval("list_to_integer(os:getpid())")))
                        .flatMap(process -> process.info().totalCpuDuration())
                        .orElseThrow()
                        .toNanos());
    }

    Sample since(Meters before, int messages, long nanos) {
        return new Sample(
                messages * 1e9 / nanos,
                (cpuNanos - before.cpuNanos) / 1e3 / messages,
                (double) (allocatedBytes - before.allocatedBytes) / messages,
                (brokerCpuNanos - before.brokerCpuNanos) / 1e3 / messages);
    }
}
