package io.github.amqpcontract.cli;

import io.github.amqpcontract.dlq.Report;
import io.github.amqpcontract.dlq.Selection;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "dlq", description = "Lists, shows, replays or purges dead letters.")
final class DlqCommand {
    private static final String DRY_RUN = "Only list the letters that it would take.";

    private final Terminal terminal;

    DlqCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Command(name = "list", description = "Counts dead letters by reason. Removes none.")
    int list(@Mixin DlqOptions options) {
        Report report = options.run(terminal, queue -> queue.list(options.selection()));
        return conclude(report, options, report.selected() + " of " + letters(report.total()) + " selected");
    }

    @Command(name = "show", description = "Prints dead letters with their headers and decoded bodies. Removes none.")
    int show(@Mixin DlqOptions options) {
        options.noProgressUnlessAsked();
        Report report;
        try (LetterPrinter printer = new LetterPrinter(terminal, options.json())) {
            report = options.run(
                    terminal,
                    queue -> queue.forEach(options.selection(), letter -> printer.print(options.shown(letter))));
        }
        terminal.complain(report.selected() + " of " + letters(report.total()) + " shown");
        report.failures().forEach(group -> terminal.complain(ReportFormats.failure(group)));
        return report.failures().isEmpty() ? CommandExit.FINE : CommandExit.FINDING;
    }

    @Command(
            name = "replay",
            description = "Sends dead letters to the queue on which they failed, with their attempts reset.")
    int replay(@Mixin DlqOptions options, @Option(names = "--dry-run", description = DRY_RUN) boolean dryRun) {
        if (dryRun) {
            return rehearse(options, "replayed");
        }
        Report report = options.run(terminal, queue -> queue.replay(options.selection()));
        return conclude(report, options, report.removed() + " of " + letters(report.total()) + " replayed");
    }

    @Command(name = "purge", description = "Deletes dead letters for good. Asks first.")
    int purge(
            @Mixin DlqOptions options,
            @Option(names = "--dry-run", description = DRY_RUN) boolean dryRun,
            @Option(
                            names = {"-y", "--yes"},
                            description = "Do not ask.")
                    boolean yes)
            throws IOException {
        if (dryRun) {
            return rehearse(options, "deleted");
        }
        Selection selection = yes ? options.selection() : agreed(options);
        Report report = options.run(terminal, queue -> queue.purge(selection));
        return conclude(report, options, report.removed() + " of " + letters(report.total()) + " deleted");
    }

    /** The letters that the user was shown, and agrees to delete. */
    private Selection agreed(DlqOptions options) throws IOException {
        Report found = options.run(terminal, queue -> queue.list(options.selection()));
        ReportFormats.table(found).forEach(terminal::complain);
        if (found.selected() > 0
                && !terminal.confirm(
                        "Delete " + letters(found.selected()) + " from \"" + options.queue() + "\" for good?")) {
            terminal.complain("Nothing was deleted. Answer y, or pass --yes.");
            throw new CommandExit(CommandExit.FINDING);
        }
        return found.selection();
    }

    private int rehearse(DlqOptions options, String verb) {
        Report report = options.run(terminal, queue -> queue.list(options.selection()));
        return conclude(report, options, report.selected() + " of " + letters(report.total()) + " would be " + verb);
    }

    private int conclude(Report report, DlqOptions options, String summary) {
        if (options.json()) {
            terminal.print(ReportFormats.json(report));
        } else {
            ReportFormats.table(report).forEach(terminal::print);
            report.failures().forEach(group -> terminal.print(ReportFormats.failure(group)));
            terminal.print(summary);
        }
        return report.failures().isEmpty() ? CommandExit.FINE : CommandExit.FINDING;
    }

    private static String letters(long count) {
        return Terminal.count(count, "letter");
    }
}
