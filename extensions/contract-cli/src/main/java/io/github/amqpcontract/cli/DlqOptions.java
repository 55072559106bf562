package io.github.amqpcontract.cli;

import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.DeadLetter;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.client.Connections;
import io.github.amqpcontract.dlq.DeadLetterQueue;
import io.github.amqpcontract.dlq.Report;
import io.github.amqpcontract.dlq.Selection;
import io.github.amqpcontract.dlq.letter.LetterText;
import io.github.amqpcontract.dlq.letter.LimitRefusal;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What every dlq command takes: a broker, a queue on it, and some of its letters. */
final class DlqOptions {
    @Parameters(paramLabel = "QUEUE", description = "The dead-letter queue, such as billing.dlq.")
    private String queue = "";

    @CommandLine.Mixin
    private BrokerOption broker = new BrokerOption();

    @Option(names = "--id", paramLabel = "ID", description = "Only this message id; may be repeated.")
    private @Nullable List<String> ids;

    @Option(
            names = "--reason",
            paramLabel = "TEXT",
            description = "Only this kind of failure, or reasons that contain this text.")
    private @Nullable String reason;

    @Option(
            names = "--search",
            paramLabel = "TEXT",
            description = "Only letters that hold this text, in their body, headers, id, key, reason or cause.")
    private @Nullable String search;

    @Option(
            names = "--older-than",
            paramLabel = "AGE",
            converter = Age.class,
            description = "Only letters at least this old: 45s, 30m, 2h, 7d.")
    private @Nullable Duration olderThan;

    @Option(
            names = "--newer-than",
            paramLabel = "AGE",
            converter = Age.class,
            description = "Only letters younger than this.")
    private @Nullable Duration newerThan;

    @Option(names = "--limit", paramLabel = "N", description = "Only the first N that match.")
    private long limit = Long.MAX_VALUE;

    @Option(names = "--reveal", description = "Show and search sensitive values, which are otherwise masked.")
    private boolean reveal;

    @Option(
            names = "--accept-risk",
            description = "Go on where the queue's delivery limit would drop letters if this command were killed.")
    private boolean acceptRisk;

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    @Option(
            names = "--progress",
            negatable = true,
            description = "Draw a progress bar on stderr. Default: on a terminal, except for show.")
    private @Nullable Boolean progress;

    String queue() {
        return queue;
    }

    boolean json() {
        return json;
    }

    DeadLetter shown(DeadLetter letter) {
        return reveal ? letter : letter.masked();
    }

    Selection selection() {
        Selection some = Selection.all().limit(limit);
        some = ids == null ? some : some.ids(ids);
        some = reason == null ? some : some.reason(reason);
        if (search != null) {
            String wanted = LetterText.wanted(search);
            some = some.where(letter -> LetterText.of(shown(letter)).contains(wanted));
        }
        some = olderThan == null ? some : some.olderThan(olderThan);
        return newerThan == null ? some : some.newerThan(newerThan);
    }

    Report run(Terminal terminal, Function<DeadLetterQueue, Result<Report, ContractError>> operation) {
        // An unset shell variable must not widen a purge to every letter.
        if (limit < 0 || (reason != null && reason.isBlank())) {
            throw terminal.misuse(limit < 0 ? "--limit must not be negative." : "--reason must not be empty.");
        }
        if (search != null && LetterText.wanted(search).isEmpty()) {
            throw terminal.misuse("--search must not be empty.");
        }
        Connections connections = broker.connections(terminal, "dlq");
        try (ShutdownInterrupt unused = new ShutdownInterrupt()) {
            Result<Report, ContractError> result;
            try (LetterProgressBar bar = new LetterProgressBar(terminal, showsProgress())) {
                DeadLetterQueue letters = DeadLetterQueue.of(connections, queue).onProgress(bar);
                result = operation.apply(acceptRisk ? letters.acceptRisk() : letters);
            }
            if (result instanceof Result.Err<Report, ContractError> refused && LimitRefusal.isOne(refused.error())) {
                refused.error().toString().lines().forEach(terminal::complain);
                throw terminal.misuse("To go on, pass --accept-risk.");
            }
            return terminal.require(result, CommandExit.MISUSE);
        }
    }

    /** For a command that prints as it goes. */
    void noProgressUnlessAsked() {
        progress = Boolean.TRUE.equals(progress);
    }

    @SuppressWarnings("SystemConsoleNull") // JDK 22 to 24 always have one; the bar then goes to stderr regardless
    private boolean showsProgress() {
        return progress == null ? System.console() != null : progress;
    }

    static final class Age implements CommandLine.ITypeConverter<Duration> {
        @Override
        public Duration convert(String text) {
            try {
                if (text.matches("\\d+[smhd]")) {
                    return Duration.parse((text.endsWith("d") ? "P" : "PT") + text);
                }
            } catch (DateTimeParseException tooLong) {
                throw new CommandLine.TypeConversionException("'" + text + "' is too long an age");
            }
            throw new CommandLine.TypeConversionException("'" + text + "' is not an age such as 45s, 30m, 2h or 7d");
        }
    }
}
