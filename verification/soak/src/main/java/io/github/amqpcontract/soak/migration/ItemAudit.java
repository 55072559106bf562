package io.github.amqpcontract.soak.migration;

import io.github.amqpcontract.soak.check.SoakOutcome;
import io.github.amqpcontract.soak.migration.Release.Lane;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Holds the effects in the database against the publishers' journals. */
final class ItemAudit {
    /** One row of the table of effects. */
    record Effect(String id, Lane lane, String key, long number) {}

    /** A time in which a fault of the broker, a link or the database may fail a publish, in epoch milliseconds. */
    record Outage(long from, long until) {}

    private ItemAudit() {}

    /** {@code effects} are in the order in which they happened. */
    static SoakOutcome check(List<String> journal, List<Effect> effects, List<Outage> outages, List<String> notes) {
        List<String> sent = after("sent ", journal).toList();
        List<String> failed = after("failed ", journal).toList();
        Set<String> ids = new HashSet<>();
        Map<String, Long> latest = new HashMap<>();
        List<String> doubled = new ArrayList<>();
        List<String> overtaken = new ArrayList<>();
        for (Effect effect : effects) {
            if (!ids.add(effect.id())) {
                doubled.add(effect.id());
            } else if (effect.lane().ordered
                    && latest.merge(effect.lane() + effect.key(), effect.number(), Math::max) > effect.number()) {
                overtaken.add(effect.id());
            }
        }
        List<String> lost = sent.stream().filter(id -> !ids.contains(id)).toList();

        List<String> violations = new ArrayList<>();
        report(lost, "had no effect", violations);
        report(doubled, "had a second effect", violations);
        report(overtaken, "came after a later one with their key", violations);
        report(
                failed.stream().filter(failure -> !isExcused(failure, outages)).toList(),
                "publishes or calls failed with no outage",
                violations);
        long repeats = after("handled ", journal).count() - ids.size();
        long confirmed = sent.size() + after("answered ", journal).count();
        return new SoakOutcome(confirmed, failed.size(), lost.size(), Math.max(0, repeats), 0, notes, violations);
    }

    private static boolean isExcused(String failure, List<Outage> outages) {
        String[] words = failure.split(" ", 3);
        return outages.stream()
                .anyMatch(outage ->
                        Long.parseLong(words[1]) >= outage.from() && Long.parseLong(words[0]) <= outage.until());
    }

    private static Stream<String> after(String start, List<String> journal) {
        return journal.stream().filter(line -> line.startsWith(start)).map(line -> line.substring(start.length()));
    }

    private static void report(List<String> items, String what, List<String> violations) {
        if (!items.isEmpty()) {
            violations.add(items.size() + " " + what + ", such as " + items.subList(0, Math.min(3, items.size())));
        }
    }
}
