package io.github.amqpcontract.codec.constraint;

import jakarta.validation.ConstraintValidator;
import jakarta.validation.ConstraintValidatorContext;
import jakarta.validation.constraints.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks {@code @Pattern} in place of Hibernate's validator, so that long text is tried last, and within bounds. */
final class PatternValidator implements ConstraintValidator<Pattern, CharSequence> {
    /** What the current run of the validator, on this thread, does with long text. */
    enum LongText {
        SKIP,
        SKIPPED,
        MATCH
    }

    static final ThreadLocal<LongText> LONG_TEXT = ThreadLocal.withInitial(() -> LongText.MATCH);

    private java.util.regex.Pattern regex = java.util.regex.Pattern.compile("");

    @Override
    public void initialize(Pattern constraint) {
        int flags =
                Stream.of(constraint.flags()).mapToInt(Pattern.Flag::getValue).reduce(0, (a, b) -> a | b);
        regex = java.util.regex.Pattern.compile(constraint.regexp(), flags);
    }

    @Override
    public boolean isValid(@Nullable CharSequence text, ConstraintValidatorContext context) {
        if (text == null) {
            return true;
        }
        if (text.length() > PatternMatching.SHORT_TEXT && LONG_TEXT.get() != LongText.MATCH) {
            LONG_TEXT.set(LongText.SKIPPED);
            return true;
        }
        return PatternMatching.matches(regex, text);
    }
}
