package io.github.amqpcontract.tools;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.errorprone.annotations.CheckReturnValue;
import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.ContractError.Problem;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.tools.document.PrintableText;
import io.github.amqpcontract.tools.generate.ContractGenerator;
import io.github.amqpcontract.tools.input.Remarks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The Java source of a contract class, made from an AsyncAPI document. One document gives the same text on every run. Immutable. */
public final class GeneratedContract {
    private final Path file;
    private final String source;
    private final List<Problem> notes;

    private GeneratedContract(Path file, String source, List<Problem> notes) {
        this.file = file;
        this.source = source;
        this.notes = notes;
    }

    /** Starts from AsyncAPI 3 or 2.6, as JSON or YAML. The class is given by its package and its simple name. */
    public static Builder from(Path document, String packageName, String className) {
        return new Builder(document, Objects.toString(packageName, ""), Objects.toString(className, ""));
    }

    /** The whole source file. It is plain ASCII, so it compiles in any encoding. */
    public String source() {
        return source;
    }

    /** What the document left out and what stands in for it, each with its place in the document. */
    public List<Problem> notes() {
        return notes;
    }

    /** Writes the file in its package's folder under this one, unless it is there with this text, and gives its path. */
    @CheckReturnValue
    public Result<Path, String> writeTo(Path sourceFolder) {
        if (sourceFolder == null) {
            return Result.err("The folder to write to is null.");
        }
        Path target = sourceFolder.resolve(file.toString());
        byte[] bytes = source.getBytes(UTF_8);
        try {
            // A file that keeps its time is not compiled again.
            if (!Files.isRegularFile(target) || !Arrays.equals(Files.readAllBytes(target), bytes)) {
                Files.createDirectories(
                        Objects.requireNonNull(target.toAbsolutePath().getParent()));
                Files.write(target, bytes);
            }
            return Result.ok(target);
        } catch (IOException e) {
            return Result.err(PrintableText.line(target + " cannot be written: " + e));
        }
    }

    /** The options. Not thread-safe. */
    public static final class Builder {
        private final @Nullable Path document;
        private final String packageName;
        private final String className;
        private boolean existing;
        private boolean partial;

        private Builder(@Nullable Path document, String packageName, String className) {
            this.document = document;
            this.packageName = packageName;
            this.className = className;
        }

        /** Whether the document's queues and exchanges say {@code existing()}, since someone else declares them. Default false. */
        @CanIgnoreReturnValue
        public Builder existing(boolean existing) {
            this.existing = existing;
            return this;
        }

        /** Whether what a contract cannot express is left out or left unchecked, with a note. By default it is an Err. */
        @CanIgnoreReturnValue
        public Builder partial(boolean partial) {
            this.partial = partial;
            return this;
        }

        /** Reads the document. An Err names all that cannot be read or expressed, each with its place. */
        @CheckReturnValue
        public Result<GeneratedContract, ContractError> generate() {
            if (document == null) {
                return Result.err(ContractError.of(List.of(Problem.of("document", "its path is null."))));
            }
            Remarks remarks = new Remarks(partial);
            return Result.<Path, ContractError>ok(document)
                    .flatMap(path -> ContractGenerator.source(path, packageName, className, existing, remarks))
                    .map(source -> new GeneratedContract(
                            Path.of(packageName.replace('.', '/'), className + ".java"), source, remarks.notes()));
        }
    }
}
