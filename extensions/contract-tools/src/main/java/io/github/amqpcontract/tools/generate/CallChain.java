package io.github.amqpcontract.tools.generate;

import com.palantir.javapoet.CodeBlock;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An expression and the methods that are called on it, in JavaPoet's notation. */
final class CallChain {
    private final CodeBlock start;
    private final List<CodeBlock> calls = new ArrayList<>();

    CallChain(String format, Object... arguments) {
        this.start = CodeBlock.of(format, arguments);
    }

    void add(String format, @Nullable Object... arguments) {
        calls.add(CodeBlock.of("." + format, arguments));
    }

    void addIf(boolean wanted, String format, Object... arguments) {
        if (wanted) {
            add(format, arguments);
        }
    }

    CodeBlock onOneLine() {
        return Stream.concat(Stream.of(start), calls.stream()).collect(CodeBlock.joining(""));
    }

    /** On one line if it is short, and otherwise with a line for each call. */
    CodeBlock laidOut() {
        // Out of a file, a class is written with its package.
        if (onOneLine()
                        .toString()
                        .replaceAll("\\b(?:io|java)\\.[a-z.]{1,40}(?=[A-Z])", "")
                        .length()
                <= 60) {
            return onOneLine();
        }
        return CodeBlock.of(
                "$>$>$L$<$<", Stream.concat(Stream.of(start), calls.stream()).collect(CodeBlock.joining("\n")));
    }
}
