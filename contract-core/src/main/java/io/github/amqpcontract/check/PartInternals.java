package io.github.amqpcontract.check;

import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Command;
import io.github.amqpcontract.Part;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.Rpc;
import io.github.amqpcontract.Schema;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** What the checks need to know about parts beyond their public API. The declarations' package implements it. */
public interface PartInternals {
    /** Why the type cannot be a schema. */
    List<String> problems(Schema<?> schema);

    /** Why these retry settings make no sense. */
    List<String> problems(Retry retry);

    /** Why this component cannot fill a placeholder of a routing key. */
    Optional<String> keyProblem(Schema<?> schema, String component);

    /** The binding that {@link Queue#deadLetterQueue()} stands for. */
    Optional<Binding> ownDeadLetterBinding(Queue queue);

    /** The command as its handler's side declares it. */
    Command<?> unbridged(Command<?> command);

    /** Each declared error with its code, including those whose codes clash. */
    List<Map.Entry<String, Schema<?>>> codedErrors(Rpc<?, ?, ?> rpc);

    /** What may go wrong with a type that can be a schema. */
    List<String> warnings(Schema<?> schema);

    /** Whether a route or a binding was given null for its key. */
    boolean hasNullKey(Part part);

    OptionalInt partitionCount(Queue queue);
}
