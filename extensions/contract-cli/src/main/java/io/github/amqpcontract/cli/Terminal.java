package io.github.amqpcontract.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.tools.document.PrintableText;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/** The program's streams and environment. Results go to stdout and all else to stderr, as UTF-8 without control codes. */
final class Terminal {
    private static final Pattern PASSWORD = Pattern.compile("(?i)((?:amqp|http)s?://[^:/@]*:).*@");

    private final InputStream in;
    private final PrintWriter out;
    private final PrintWriter err;
    private final Map<String, String> environment;

    Terminal(InputStream in, OutputStream out, OutputStream err, Map<String, String> environment) {
        this.in = in;
        this.out = new PrintWriter(out, false, UTF_8);
        this.err = new PrintWriter(err, true, UTF_8);
        this.environment = environment;
    }

    /** For text that is safe as it is. */
    PrintWriter out() {
        return out;
    }

    Optional<String> variable(String name) {
        return Optional.ofNullable(environment.get(name)).filter(value -> !value.isBlank());
    }

    void print(String line) {
        out.print(PrintableText.line(line) + "\n");
    }

    /** On one line. The escapes that make it printable are JSON's own, so it still means the same. */
    void print(JsonNode json) {
        print(json.toString());
    }

    /** A misplaced URI may be quoted back, so its password is hidden. */
    void complain(String line) {
        out.flush();
        err.println(PrintableText.line(PASSWORD.matcher(line).replaceAll("$1***@")));
    }

    /** Draws over the current line of stderr. */
    void redraw(String line) {
        err.print("\r" + PrintableText.line(line));
        err.flush();
    }

    /** Anything but yes is no, the end of the input included. */
    boolean confirm(String question) throws IOException {
        out.flush();
        err.print(PrintableText.line(question) + " [y/N] ");
        err.flush();
        String answer = new BufferedReader(new InputStreamReader(in, UTF_8)).readLine();
        return answer != null && answer.strip().matches("(?i)y|yes");
    }

    /** The value of an Ok. Anything else is explained and ends the command: an Err with this code. */
    <T> T require(Result<T, ?> result, int codeOfErr) {
        if (result instanceof Result.Err<T, ?> failed) {
            failed.error().toString().lines().forEach(this::complain);
            throw new CommandExit(codeOfErr);
        }
        if (result instanceof Result.Defect<T, ?> defect) {
            throw misuse(
                    Objects.toString(defect.cause().getMessage(), defect.cause().toString()));
        }
        return result.getOrThrow();
    }

    CommandExit misuse(String why) {
        complain(why);
        return new CommandExit(CommandExit.MISUSE);
    }

    static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }
}
