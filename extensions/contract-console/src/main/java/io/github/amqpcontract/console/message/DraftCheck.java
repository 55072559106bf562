package io.github.amqpcontract.console.message;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.ValidationError;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is wrong with a message, or what became of it.
 *
 * @param note about a valid one, such as where it would go
 * @param failure why a valid one could not be sent
 */
public record DraftCheck(
        List<FieldIssue> issues,
        @Nullable String note,
        @Nullable String failure,
        @Nullable RpcReply reply) {
    /** An RPC's reply or declared error, as it travels. */
    record RpcReply(String body, boolean isError) {}

    static DraftCheck fine(String note, @Nullable RpcReply reply) {
        return new DraftCheck(List.of(), note, null, reply);
    }

    /** About a draft that is only checked. */
    public static DraftCheck of(MessageDraft draft, BodyForm form, Result<String, ValidationError> note) {
        return orRefusal(draft, form, note.map(text -> fine(text, null)));
    }

    static DraftCheck orRefusal(MessageDraft draft, BodyForm form, Result<DraftCheck, ValidationError> result) {
        return result.match(
                fine -> fine,
                invalid -> new DraftCheck(FieldIssue.in(draft, form, result), null, null, null),
                defect -> new DraftCheck(List.of(), null, FailureText.of(defect), null));
    }
}
