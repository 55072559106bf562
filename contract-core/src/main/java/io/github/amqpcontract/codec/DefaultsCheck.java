package io.github.amqpcontract.codec;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.amqpcontract.ValidationError.Issue;
import io.github.amqpcontract.codec.json.JsonIssues;
import io.github.amqpcontract.codec.model.JacksonMappings;
import io.github.amqpcontract.codec.model.ObjectProperty;
import io.github.amqpcontract.codec.model.ObjectShape;
import io.github.amqpcontract.codec.model.StatedDefaults;
import io.github.amqpcontract.codec.model.TypeModel;
import io.github.amqpcontract.codec.reflect.JavaProperty;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Reads each {@code defaultValue} that a reader would fill in, so that a wrong one is found before a message needs it. */
final class DefaultsCheck {
    private DefaultsCheck() {}

    static List<String> problems(TypeModel model, ObjectMapper mapper, ComponentRoles roles) {
        List<String> problems = new ArrayList<>();
        for (ObjectShape shape : model.objects()) {
            for (ObjectProperty property : shape.properties()) {
                JavaProperty declared = property.declared();
                if (property.statedDefault() == null
                        || shape.isCustomRead()
                        || declared == null
                        || declared.hasDefault()
                        || declared.mayBeAbsent()) {
                    continue;
                }
                List<Issue> issues = new ArrayList<>();
                try {
                    if (property.role() == ObjectProperty.Role.HEADER) {
                        roles.readHeader(shape.rawClass(), declared, Map.of(), issues);
                    } else {
                        StatedDefaults.read(new JacksonMappings(mapper), shape, property);
                    }
                } catch (IOException | RuntimeException e) {
                    issues.addAll(JsonIssues.reading(e).issues());
                }
                issues.forEach(issue -> problems.add(shape.rawClass().getSimpleName() + "." + property.name()
                        + ": its defaultValue cannot be read (" + issue + "). Correct it, or remove it."));
            }
        }
        return problems;
    }
}
