package io.github.amqpcontract.codec.issue;

import com.fasterxml.jackson.databind.JsonMappingException;
import io.github.amqpcontract.ValidationError.Issue;
import java.util.List;

/** Issues in our own words. Thrown from inside Jackson, it gathers the path that its issues are relative to. */
public final class InvalidPayloadException extends JsonMappingException {
    private static final long serialVersionUID = 1;

    public final transient List<Issue> issues;

    /** Whether the issues are about the whole body, so that the place where they were noticed says nothing. */
    public final boolean wholeBody;

    public InvalidPayloadException(List<Issue> issues) {
        this(issues, false);
    }

    public InvalidPayloadException(String path, String message) {
        this(List.of(Issue.of(path, message)));
    }

    private InvalidPayloadException(List<Issue> issues, boolean wholeBody) {
        super(null, issues.get(0).toString());
        this.issues = issues;
        this.wholeBody = wholeBody;
    }

    public static InvalidPayloadException ofWholeBody(String message) {
        return new InvalidPayloadException(List.of(Issue.of("", message)), true);
    }
}
