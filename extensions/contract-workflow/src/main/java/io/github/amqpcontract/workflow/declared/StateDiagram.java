package io.github.amqpcontract.workflow.declared;

import io.github.amqpcontract.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Draws a workflow as a Mermaid flowchart, in which each message points to the states that wait for it. */
public final class StateDiagram {
    private static final Pattern MARKUP = Pattern.compile("[^\\p{L}\\p{N} .-]");

    private StateDiagram() {}

    public static String of(String name, TransitionTable table) {
        List<Source<?>> sources = table.sources();
        List<String> nodes = new ArrayList<>(List.of("start((\"start\"))"));
        List<String> arrows = new ArrayList<>();
        List<String> lines = new ArrayList<>(List.of("flowchart LR"));
        for (Source<?> source : sources) {
            String id = "m" + sources.indexOf(source);
            lines.add("  " + id + ">\"" + text(Clause.nameOf(source)) + "<br>on "
                    + text(source.queue().name()) + "\"]");
            table.start(source).ifPresent(start -> arrows.add(id + " --> start"));
        }
        if (table.states().stream().anyMatch(state -> state.onTimeout().isPresent())) {
            lines.add("  timeout{{\"timeout\"}}");
        }
        for (StateRules state : table.states()) {
            String id = "s" + table.states().indexOf(state);
            boolean ends = table.takesOnlyLateMessages(state);
            nodes.add(id + (ends ? "(((\"" : "(\"") + text(state.name()) + (ends ? "\")))" : "\")"));
            for (Source<?> source : sources) {
                if (state.on(source).isPresent() || state.ignores(source)) {
                    String arrow = state.ignores(source) ? " -. ignored .-> " : ends ? " -- late --> " : " --> ";
                    arrows.add("m" + sources.indexOf(source) + arrow + id);
                }
            }
            state.onTimeout().ifPresent(timeout -> arrows.add("timeout --> " + id));
        }
        lines.add("  subgraph states[\"" + text(name) + "\"]");
        nodes.forEach(node -> lines.add("    " + node));
        lines.add("  end");
        arrows.forEach(arrow -> lines.add("  " + arrow));
        return String.join("\n", lines) + "\n";
    }

    /** Mermaid shows a character that is given by its number, and never acts on it. */
    private static String text(String name) {
        return MARKUP.matcher(name).replaceAll(found -> "#" + found.group().codePointAt(0) + ";");
    }
}
