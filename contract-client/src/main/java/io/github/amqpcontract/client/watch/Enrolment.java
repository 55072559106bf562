package io.github.amqpcontract.client.watch;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/**
 * How a participant with no connection of its own, such as an outbox's dispatcher, comes to a {@link Watch}: it follows a
 * client or a worker's builder to whichever watch that ends up on. Thread-safe.
 */
public final class Enrolment implements AutoCloseable {
    private static final Set<Enrolment> OPEN = ConcurrentHashMap.newKeySet();

    private final Participant participant;
    private final List<Object> followed = new CopyOnWriteArrayList<>();

    private Enrolment(Participant participant) {
        this.participant = participant;
    }

    /** The participant is kept in memory until this is closed. */
    public static Enrolment of(Participant participant) {
        Enrolment enrolment = new Enrolment(participant);
        OPEN.add(enrolment);
        return enrolment;
    }

    public void follow(Object clientOrBuilder) {
        followed.add(clientOrBuilder);
    }

    static Stream<Participant> following(Set<Object> members) {
        return OPEN.stream()
                .filter(each -> each.followed.stream().anyMatch(members::contains))
                .map(each -> each.participant);
    }

    @Override
    public void close() {
        OPEN.remove(this);
    }
}
