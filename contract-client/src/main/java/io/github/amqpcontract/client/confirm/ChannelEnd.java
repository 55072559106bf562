package io.github.amqpcontract.client.confirm;

/**
 * Why a channel closed.
 *
 * @param words the broker's or the network's own
 */
record ChannelEnd(Cause cause, String words) {
    enum Cause {
        /** The connection ended, or we closed the channel. */
        CONNECTION,
        /** The broker objected to something about one message, such as its size. */
        MESSAGE,
        /** The broker objected to where a message was going: a missing exchange, or no permission. */
        DESTINATION
    }
}
