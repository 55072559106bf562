package io.github.amqpcontract.codec;

import io.github.amqpcontract.codec.HibernateValidation.Violation;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The shape of a record or a plain class. The planner fills in its properties; they never change after that. */
final class ObjectShape implements ValueShape {
    final Class<?> type;
    final List<ObjectProperty> properties = new ArrayList<>();

    /** Whether it has constraints that only the validator can judge. */
    final boolean needsValidator;

    /** Whether it is written as one of its values, so that it adds no level to the JSON. */
    private final boolean flat;

    ObjectShape(Class<?> type, boolean needsValidator, boolean flat) {
        this.type = type;
        this.needsValidator = needsValidator;
        this.flat = flat;
    }

    @Nullable
    ObjectProperty property(String name) {
        for (ObjectProperty property : properties) {
            if (property.name().equals(name)) {
                return property;
            }
        }
        return null;
    }

    @Override
    public void check(Object value, PayloadValidator validator) throws InvalidPayloadException {
        if (value.getClass() != type) {
            validator.wrongClass(type, value);
            return;
        }
        List<Violation> violations = needsValidator ? HibernateValidation.violations(value) : null;
        if (!flat) {
            validator.enter();
        }
        for (ObjectProperty property : properties) {
            if (!flat) {
                validator.at(property);
            }
            Object content = property.get(value);
            if (violations == null && content != null && !property.surelyValid().test(content)) {
                violations = HibernateValidation.violations(value);
            }
            if (violations != null) {
                for (Violation violation : violations) {
                    if (violation.property().equals(property.name())) {
                        validator.report(violation.below(), violation.message());
                    }
                }
            }
            validator.visit(property.shape(), content, property.nullable());
        }
        if (!flat) {
            validator.leave();
        }
        if (violations != null) {
            for (Violation violation : violations) {
                if (property(violation.property()) == null) {
                    validator.report(
                            PayloadValidator.join(violation.property(), violation.below()), violation.message());
                }
            }
        }
    }
}
