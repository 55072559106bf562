package io.github.amqpcontract.testkit;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.github.amqpcontract.testkit.broker.Broker;
import io.github.amqpcontract.testkit.node.ErlangEvaluator;
import io.github.amqpcontract.testkit.proxy.FaultProxy;
import io.github.amqpcontract.testkit.proxy.FaultProxy.Mode;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Consumer;

/**
 * Things that go wrong. Each fault starts when its method is called and lasts until the returned {@link Fault} is
 * closed or the test ends. Faults may overlap. All but {@link #memoryAlarm()} and {@link #restartBroker()} touch only
 * connections to this test's {@link TestBroker#uri()}, old and new.
 *
 * <p>Thread-safe.
 */
public final class Faults {
    private final FaultProxy proxy;
    private final Broker broker;
    private final BrokerLease lease;
    private final Deque<Fault> started = new ConcurrentLinkedDeque<>();
    private int alarms;

    Faults(FaultProxy proxy, Broker broker, BrokerLease lease) {
        this.proxy = proxy;
        this.broker = broker;
        this.lease = lease;
    }

    /** Resets the open connections now. New ones pass, so there is nothing to close. */
    @CanIgnoreReturnValue
    public Fault cutConnections() {
        proxy.cut();
        return new Fault(() -> {});
    }

    /** Resets the open connections, and each new one as it arrives. */
    @CanIgnoreReturnValue
    public Fault refuseConnections() {
        return enter(Mode.REFUSING);
    }

    /**
     * Passes nothing in either direction, not even a close, and leaves the sockets open. What was sent meanwhile
     * arrives when the fault ends.
     */
    @CanIgnoreReturnValue
    public Fault goSilent() {
        return enter(Mode.SILENT);
    }

    /** Holds the broker's publisher confirms until the fault ends. Messages still reach their queues. */
    @CanIgnoreReturnValue
    public Fault withholdConfirms() {
        return enter(Mode.HOLDING_CONFIRMS);
    }

    /** Drops consumers' acks for good. The broker delivers those messages again once their connection ends. */
    @CanIgnoreReturnValue
    public Fault withholdAcks() {
        return enter(Mode.DROPPING_ACKS);
    }

    /**
     * Turns the ack of every first delivery into a requeue, so that the broker itself delivers the message again,
     * marked as redelivered, as it would after a lost ack. A retry's copy is a message too, and comes twice. Streams
     * cannot requeue.
     */
    @CanIgnoreReturnValue
    public Fault deliverTwice() {
        return enter(Mode.DELIVERING_TWICE);
    }

    /**
     * Raises the broker's memory alarm, which blocks each connection once it publishes.
     *
     * @throws IllegalStateException if the test lacks {@link ExclusiveBroker}, or the broker was given by URL
     */
    @CanIgnoreReturnValue
    public Fault memoryAlarm() {
        return onWholeBroker("memoryAlarm()", node -> countAlarm(node, 1), node -> countAlarm(node, -1));
    }

    /**
     * Shuts the broker down in good order. Closing the fault starts it again, with its durable data, and waits until it
     * accepts connections.
     *
     * @throws IllegalStateException if the test lacks {@link ExclusiveBroker}, or the broker was given by URL
     */
    @CanIgnoreReturnValue
    public Fault restartBroker() {
        return onWholeBroker(
                "restartBroker()", node -> node.eval("rabbit:stop()"), node -> node.eval("rabbit:start()"));
    }

    Fault onWholeBroker(String action, Consumer<ErlangEvaluator> begin, Consumer<ErlangEvaluator> end) {
        lease.requireWholeBroker(action);
        ErlangEvaluator node = broker.erlang()
                .orElseThrow(() -> new IllegalStateException(
                        action + " needs a broker that the testkit started. Set AMQP_TEST_BROKER to local or docker."));
        begin.accept(node);
        return until(() -> end.accept(node));
    }

    void endAll() {
        started.forEach(Fault::close);
    }

    private synchronized void countAlarm(ErlangEvaluator node, int change) {
        alarms += change;
        node.memoryAlarm(alarms > 0);
    }

    private Fault enter(Mode mode) {
        proxy.enter(mode);
        return until(() -> proxy.leave(mode));
    }

    private Fault until(Runnable repair) {
        var fault = new Fault(repair);
        started.addFirst(fault);
        return fault;
    }
}
