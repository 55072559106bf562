package io.github.amqpcontract.dlq;

import io.github.amqpcontract.DeadLetter;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.wire.MessageCopy;
import io.github.amqpcontract.wire.Names;
import io.github.amqpcontract.wire.Sendable;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The copies that one pass publishes. Each is marked, so that the pass knows it when it comes round again. */
final class PassCopies {
    private static final String EDITED = "x-amqp-contract-edited";

    private final String queue;
    private final @Nullable UnaryOperator<Encoded> edit;
    private final String mark = UUID.randomUUID().toString();

    /** On a kept letter that was selected. A later pass finds those letters by it, with no list of them in memory. */
    private final String selectedMark = mark + "/selected";

    PassCopies(String queue, @Nullable UnaryOperator<Encoded> edit) {
        this.edit = edit;
        this.queue = queue;
    }

    /**
     * The publisher would add an id. Adding it first means that the one a viewer sees is the one that stays. A letter
     * whose headers are too large to copy gets none, since it would not stay.
     */
    static Encoded identified(Encoded message) {
        return message.messageId().isPresent()
                        || Sendable.headerBytes(message.headers()) > Sendable.WIDEST.maxHeaderBytes()
                ? message
                : message.toBuilder().messageId(UUID.randomUUID().toString()).build();
    }

    boolean isOurs(Encoded message) {
        return mark.equals(message.headers().get(Names.PASS)) || wasSelected(message);
    }

    boolean wasSelected(Encoded message) {
        return selectedMark.equals(message.headers().get(Names.PASS));
    }

    Optional<Encoded> replay(DeadLetter letter) {
        return letter.replay().map(copy -> marked(edit == null ? copy : edited(copy, edit), mark));
    }

    boolean edits() {
        return edit != null;
    }

    /** Whatever the edit does, the copy's confirm still means that the letter's own queue has stored it. */
    private static Encoded edited(Encoded copy, UnaryOperator<Encoded> edit) {
        return Objects.requireNonNull(edit.apply(copy), "the edit returned null").toBuilder()
                .to(copy.exchange(), copy.routingKey())
                .mandatory(true)
                .persistent(true)
                .header(EDITED, System.currentTimeMillis())
                .build();
    }

    Encoded kept(DeadLetter letter, boolean selected) {
        return marked(MessageCopy.kept(letter, queue), selected ? selectedMark : mark);
    }

    /** A message that reaches no queue. Its confirm shows that copies may be published and are not blocked. */
    Encoded probe() {
        return Encoded.builder("", "amqp-contract.probe." + mark)
                .mandatory(false)
                .build();
    }

    private static Encoded marked(Encoded copy, String mark) {
        return copy.toBuilder().header(Names.PASS, mark).build();
    }
}
