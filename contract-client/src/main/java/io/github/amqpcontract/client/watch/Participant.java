package io.github.amqpcontract.client.watch;

import java.time.Duration;

/** Something that holds work or timers, which a test waits for. Only a test's thread calls these methods. */
public interface Participant {
    /** Says what it has to do. One that polls should wake itself if anything is outstanding. */
    Outlook look() throws Exception;

    /** Brings all its due times this much nearer. */
    void skip(Duration time) throws Exception;

    /** Where its due times are kept. Of the participants whose stores are equal, only one is asked to skip. */
    default Object store() throws Exception {
        return this;
    }
}
