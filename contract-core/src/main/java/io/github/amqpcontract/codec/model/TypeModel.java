package io.github.amqpcontract.codec.model;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.List;

/**
 * A message type, examined once. Immutable.
 *
 * @param objects every object in it, each after those that it contains, as far as cycles allow
 * @param problems why it cannot be a schema
 * @param warnings what is likely a mistake
 */
public record TypeModel(TypeUse root, List<ObjectShape> objects, List<String> problems, List<String> warnings) {
    /** Examines a type as this mapper reads and writes it. */
    public static TypeModel of(Class<?> type, ObjectMapper mapper) {
        return new TypeExaminer(mapper).examine(type);
    }

    /** What the message itself can be: its cases if it has any, and else its own type. */
    public List<TypeUse> alternatives() {
        return root.shape() instanceof ValueShape.Union union
                ? union.cases().values().stream().map(ValueShape.Case::content).toList()
                : List.of(root);
    }
}
