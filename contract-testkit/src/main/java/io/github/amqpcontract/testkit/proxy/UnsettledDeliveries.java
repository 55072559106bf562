package io.github.amqpcontract.testkit.proxy;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/** What one connection's consumers have been given and have not settled. Guarded by its own monitor. */
final class UnsettledDeliveries {
    private final Map<Integer, Channel> channels = new HashMap<>();

    private static final class Channel {
        /** Delivery tag to whether the broker marked it redelivered. */
        final NavigableMap<Long, Boolean> unsettled = new TreeMap<>();

        final Set<String> autoAckConsumers = new HashSet<>();
        boolean askedForAutoAck;
    }

    synchronized int unsettled() {
        return channels.values().stream().mapToInt(c -> c.unsettled.size()).sum();
    }

    synchronized void fromBroker(AmqpFrame frame) {
        switch (frame.method()) {
            case AmqpFrame.CHANNEL_OPEN_OK, AmqpFrame.CHANNEL_CLOSE, AmqpFrame.CHANNEL_CLOSE_OK ->
                channels.remove(frame.channel());
            case AmqpFrame.CONSUME_OK -> {
                if (channel(frame).askedForAutoAck) {
                    channel(frame).autoAckConsumers.add(AmqpFrame.shortString(frame.arguments()));
                }
            }
            case AmqpFrame.DELIVER -> {
                ByteBuffer arguments = frame.arguments();
                if (!channel(frame).autoAckConsumers.contains(AmqpFrame.shortString(arguments))) {
                    channel(frame).unsettled.put(arguments.getLong(), (arguments.get() & 1) != 0);
                }
            }
            default -> {}
        }
    }

    /**
     * Notes a client's frame, and gives what to send in its place.
     *
     * @param twice whether to turn the ack of a first delivery into a requeue, which is what losing that ack does
     */
    synchronized List<AmqpFrame> fromClient(AmqpFrame frame, boolean twice) {
        int method = frame.method();
        if (method == AmqpFrame.CONSUME) {
            ByteBuffer arguments = frame.arguments();
            arguments.getShort(); // reserved
            AmqpFrame.shortString(arguments); // queue
            AmqpFrame.shortString(arguments); // consumer tag
            channel(frame).askedForAutoAck = (arguments.get() & 0b10) != 0;
        } else if (method == AmqpFrame.ACK || method == AmqpFrame.NACK || method == AmqpFrame.REJECT) {
            Map<Long, Boolean> settled = settledBy(frame);
            List<AmqpFrame> instead = twice && method == AmqpFrame.ACK && !settled.isEmpty()
                    ? requeueFirstDeliveries(frame.channel(), settled)
                    : List.of(frame);
            settled.clear();
            return instead;
        }
        return List.of(frame);
    }

    private Map<Long, Boolean> settledBy(AmqpFrame frame) {
        ByteBuffer arguments = frame.arguments();
        long tag = arguments.getLong();
        boolean multiple = frame.method() != AmqpFrame.REJECT && (arguments.get() & 1) != 0;
        NavigableMap<Long, Boolean> unsettled = channel(frame).unsettled;
        if (!multiple) {
            return unsettled.subMap(tag, true, tag, true);
        }
        return tag == 0 ? unsettled : unsettled.headMap(tag, true);
    }

    private static List<AmqpFrame> requeueFirstDeliveries(int channel, Map<Long, Boolean> acked) {
        List<AmqpFrame> frames = new ArrayList<>();
        acked.forEach((tag, redelivered) ->
                frames.add(redelivered ? AmqpFrame.ack(channel, tag) : AmqpFrame.requeue(channel, tag)));
        return frames;
    }

    private Channel channel(AmqpFrame frame) {
        return channels.computeIfAbsent(frame.channel(), number -> new Channel());
    }
}
