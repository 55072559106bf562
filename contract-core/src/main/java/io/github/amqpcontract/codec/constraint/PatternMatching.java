package io.github.amqpcontract.codec.constraint;

import io.github.amqpcontract.codec.issue.IssueText;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.regex.Pattern;

/**
 * Matches a constraint's regular expression against text of any length. Java's matcher takes stack for each repetition of
 * a group, and may take far more than linear time.
 */
final class PatternMatching {
    /** Up to here, even quadratic time is short. */
    static final int SHORT_TEXT = 1_000;

    private static final long MAX_READS = 200_000_000;
    private static final long MAX_STACK_BYTES = 256L << 20;
    private static final long STACK_BYTES_PER_CHARACTER = 2 << 10;

    private PatternMatching() {}

    /** The text is beyond what this pattern can be tried on. */
    static final class TooLongException extends RuntimeException {
        private static final long serialVersionUID = 1;

        TooLongException() {
            super("is too long to be matched against its pattern");
        }
    }

    static boolean matches(Pattern pattern, CharSequence text) {
        try {
            return attempt(pattern, text);
        } catch (StackOverflowError e) {
            return onLargerStack(pattern, text);
        }
    }

    private static boolean attempt(Pattern pattern, CharSequence text) {
        return pattern.matcher(text.length() <= SHORT_TEXT ? text : new CountedText(text))
                .matches();
    }

    private static boolean onLargerStack(Pattern pattern, CharSequence text) {
        CompletableFuture<Boolean> answer = new CompletableFuture<>();
        long stack = Math.min(MAX_STACK_BYTES, (1 << 20) + text.length() * STACK_BYTES_PER_CHARACTER);
        Runnable match = () -> {
            try {
                answer.complete(attempt(pattern, text));
            } catch (RuntimeException | Error e) {
                answer.completeExceptionally(e);
            }
        };
        Thread thread = new Thread(null, match, "amqp-contract-pattern", stack);
        thread.setDaemon(true);
        thread.start();
        try {
            return answer.join();
        } catch (CompletionException e) {
            IssueText.rethrowOutOfMemory(e);
            throw new TooLongException();
        }
    }

    /** Stops a matcher that has read the text too often. */
    private static final class CountedText implements CharSequence {
        private final CharSequence text;
        private long reads;

        CountedText(CharSequence text) {
            this.text = text;
            this.reads = -8L * text.length();
        }

        @Override
        public char charAt(int index) {
            if (++reads > MAX_READS) {
                throw new TooLongException();
            }
            return text.charAt(index);
        }

        @Override
        public int length() {
            return text.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return text.subSequence(start, end);
        }

        @Override
        public String toString() {
            return text.toString();
        }
    }
}
