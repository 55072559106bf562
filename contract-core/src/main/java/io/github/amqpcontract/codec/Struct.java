package io.github.amqpcontract.codec;

import io.github.amqpcontract.codec.Validators.Violation;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The shape of a record or a plain class. The planner fills in its properties; they never change after that. */
final class Struct implements Shape {
    final Class<?> type;
    final List<Property> properties = new ArrayList<>();

    /** Whether it has constraints that only the validator can judge. */
    final boolean needsValidator;

    /** Whether it is written as one of its values, so that it adds no level to the JSON. */
    private final boolean flat;

    Struct(Class<?> type, boolean needsValidator, boolean flat) {
        this.type = type;
        this.needsValidator = needsValidator;
        this.flat = flat;
    }

    @Nullable
    Property property(String name) {
        for (Property property : properties) {
            if (property.name().equals(name)) {
                return property;
            }
        }
        return null;
    }

    @Override
    public void check(Object value, Walk walk) throws Refusal {
        if (value.getClass() != type) {
            walk.wrongClass(type, value);
            return;
        }
        List<Violation> violations = needsValidator ? Validators.violations(value) : null;
        if (!flat) {
            walk.enter();
        }
        for (Property property : properties) {
            if (!flat) {
                walk.at(property);
            }
            Object content = property.get(value);
            if (violations == null && content != null && !property.surelyValid().test(content)) {
                violations = Validators.violations(value);
            }
            if (violations != null) {
                for (Violation violation : violations) {
                    if (violation.property().equals(property.name())) {
                        walk.report(violation.below(), violation.message());
                    }
                }
            }
            walk.visit(property.shape(), content, property.nullable());
        }
        if (!flat) {
            walk.leave();
        }
        if (violations != null) {
            for (Violation violation : violations) {
                if (property(violation.property()) == null) {
                    walk.report(Walk.join(violation.property(), violation.below()), violation.message());
                }
            }
        }
    }
}
