package io.github.amqpcontract;

import io.github.amqpcontract.check.PartInternals;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** Lets the checks, which are in another package, reach methods that are not public API. */
final class PackageAccess implements PartInternals {
    @Override
    public List<String> problems(Schema<?> schema) {
        return schema.problems();
    }

    @Override
    public List<String> problems(Retry retry) {
        return retry.problems();
    }

    @Override
    public Optional<String> keyProblem(Schema<?> schema, String component) {
        return schema.keyProblem(component);
    }

    @Override
    public Optional<Binding> ownDeadLetterBinding(Queue queue) {
        return queue.ownDeadLetterBinding();
    }

    @Override
    public Command<?> unbridged(Command<?> command) {
        return command.unbridged();
    }

    @Override
    public List<Map.Entry<String, Schema<?>>> codedErrors(Rpc<?, ?, ?> rpc) {
        return rpc.codedErrors();
    }

    @Override
    public List<String> warnings(Schema<?> schema) {
        return schema.warnings();
    }

    @Override
    public boolean hasNullKey(Part part) {
        return (part instanceof Event<?> event && event.key().wasNull())
                || (part instanceof Command<?> command && command.key().wasNull())
                || (part instanceof ExternalCommand<?> external
                        && external.key().wasNull())
                || (part instanceof Binding binding && binding.hasNullKey());
    }

    @Override
    public OptionalInt partitionCount(Queue queue) {
        return queue.partitionCount();
    }
}
