package io.github.amqpcontract.codec;

import com.fasterxml.jackson.databind.JsonMappingException;
import io.github.amqpcontract.ValidationError.Issue;
import java.util.List;

/** Issues in our own words. Thrown from inside Jackson, it gathers the path that its issues are relative to. */
final class Refusal extends JsonMappingException {
    private static final long serialVersionUID = 1;

    final transient List<Issue> issues;

    Refusal(List<Issue> issues) {
        super(null, issues.get(0).toString());
        this.issues = issues;
    }

    Refusal(String path, String message) {
        this(List.of(Issue.of(path, message)));
    }
}
