package io.github.amqpcontract.testkit.proxy;

import java.util.HashMap;
import java.util.Map;

/** Follows the messages that the broker is in the middle of sending: no method may come between their frames. */
final class ContentTracker {
    private final Map<Integer, Long> bytesToCome = new HashMap<>();

    void track(AmqpFrame frame) {
        int method = frame.method();
        if (method == AmqpFrame.RETURN || method == AmqpFrame.DELIVER || method == AmqpFrame.GET_OK) {
            bytesToCome.put(frame.channel(), Long.MAX_VALUE);
        } else if (frame.isContentHeader()) {
            bytesToCome.put(frame.channel(), frame.arguments().getLong());
        } else if (frame.isContentBody()) {
            bytesToCome.merge(frame.channel(), (long) -frame.size(), Long::sum);
        }
        bytesToCome.remove(frame.channel(), 0L);
    }

    boolean isUnderWay(int channel) {
        return bytesToCome.containsKey(channel);
    }
}
