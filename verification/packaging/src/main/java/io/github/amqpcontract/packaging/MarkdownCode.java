package io.github.amqpcontract.packaging;

import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The code in a piece of Markdown: its fenced blocks, and what stands in backticks. */
record MarkdownCode(List<String> pieces) {
    private static final Pattern CODE = Pattern.compile("(?s)```(.*?)```|`([^`]+)`");
    private static final Pattern WORD = Pattern.compile("\\w+");

    static MarkdownCode in(String markdown) {
        return new MarkdownCode(CODE.matcher(markdown)
                .results()
                .map(code -> code.group(code.group(1) == null ? 2 : 1))
                .toList());
    }

    Set<String> words() {
        return pieces.stream()
                .flatMap(piece -> WORD.matcher(piece).results())
                .map(MatchResult::group)
                .collect(Collectors.toSet());
    }
}
