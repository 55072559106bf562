package io.github.amqpcontract.worker;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.wire.History;
import io.github.amqpcontract.wire.Text;
import org.jspecify.annotations.Nullable;

/** One delivery, from its arrival until it is settled or handed back. One thread at a time works on it. */
final class Job {
    final Feed feed;
    final long tag;
    final Encoded message;
    final boolean redelivered;

    int attempt;
    int postponements;
    long firstFailure;

    @Nullable
    Pipeline pipeline;

    /** Its payload, or why it has none; null until it is decoded. */
    @Nullable
    Result<Object, HandlerError> decoded;

    /** Jobs with equal keys run one after the other. Null runs in any order. */
    @Nullable
    Object key;

    Job(Feed feed, long tag, Encoded message, boolean redelivered) {
        this.feed = feed;
        this.tag = tag;
        this.message = message;
        this.redelivered = redelivered;
        this.attempt = History.retries(message) + 1;
    }

    int frameMax() {
        return feed.session.frameMax();
    }

    @Override
    public String toString() {
        return message.messageId().map(id -> "message " + Text.printable(id)).orElse("a message with no id");
    }
}
