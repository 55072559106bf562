package io.github.amqpcontract.client;

/**
 * What a client or worker does about the contract's exchanges, queues and bindings. In every mode but {@link #NONE} the
 * start also fails if the broker's user lacks a permission that publishing or handling can come to need. A client that
 * has not named its routes is only warned by {@link #DECLARE} and {@link #VERIFY}, as long as it can publish one of them.
 */
public final class TopologyMode {
    /** Declares them at the start and after each reconnect. One that differs on the broker fails the start. */
    public static final TopologyMode DECLARE = new TopologyMode("DECLARE");

    /**
     * A client declares only the exchanges that it publishes to, and so needs no permission on any queue. It needs none
     * to configure an exchange that exists, either. A worker takes this mode as {@link #VERIFY}.
     */
    public static final TopologyMode DECLARE_EXCHANGES = new TopologyMode("DECLARE_EXCHANGES");

    /**
     * Fails the start if an exchange or queue is missing. AMQP offers no way to see bindings or arguments, and what the
     * broker hides from this user counts as present.
     */
    public static final TopologyMode VERIFY = new TopologyMode("VERIFY");

    /** Declares nothing and checks nothing. */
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
