package io.github.amqpcontract.client;

/** What a client or worker does about the contract's exchanges, queues and bindings. */
public final class TopologyMode {
    /** Declares them at the start and after each reconnect. One that differs on the broker fails the start. */
    public static final TopologyMode DECLARE = new TopologyMode("DECLARE");

    /** Fails the start if an exchange or queue is missing. AMQP offers no way to see bindings or arguments. */
    public static final TopologyMode VERIFY = new TopologyMode("VERIFY");

    /** Leaves the broker alone. */
    public static final TopologyMode NONE = new TopologyMode("NONE");

    private final String name;

    private TopologyMode(String name) {
        this.name = name;
    }

    @Override
    public String toString() {
        return name;
    }
}
