package io.github.amqpcontract.testkit.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.StringJoiner;

/** Runs code inside a RabbitMQ node. The functions used are RabbitMQ's internal ones, as of 3.10 and 4.2. */
@FunctionalInterface
public interface ErlangEvaluator {
    /**
     * Evaluates expressions, written without the final full stop, and gives the last value as Erlang prints it.
     *
     * @throws IllegalStateException if they raise an error or the node does not answer
     */
    String eval(String expressions);

    /** Any text as an Erlang binary, with nothing in it that could be read as code. */
    static String binary(String text) {
        var bytes = new StringJoiner(",", "<<", ">>");
        for (byte b : text.getBytes(UTF_8)) {
            bytes.add(Integer.toString(Byte.toUnsignedInt(b)));
        }
        return bytes.toString();
    }

    /** Raises or clears the memory alarm. Connections have been told when this returns. */
    default void memoryAlarm(boolean raised) {
        String alarm = "{resource_limit, memory, node()}";
        eval((raised ? "rabbit_alarm:set_alarm({" + alarm + ", []})" : "rabbit_alarm:clear_alarm(" + alarm + ")")
                + ", rabbit_alarm:get_alarms()");
    }
}
