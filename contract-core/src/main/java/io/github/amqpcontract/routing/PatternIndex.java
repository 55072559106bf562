package io.github.amqpcontract.routing;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Values under topic patterns, in a tree of words, so that a look-up need not try every pattern. Fill it on one thread;
 * after that any thread may read it.
 */
final class PatternIndex<V> {
    private static final class Node {
        final Map<String, Node> children = new HashMap<>();
        final List<Integer> ending = new ArrayList<>();
    }

    private record Visit(Node node, int position) {}

    private final Node root = new Node();
    private final List<V> values = new ArrayList<>();

    void add(List<String> pattern, V value) {
        Node node = root;
        for (String word : pattern) {
            node = node.children.computeIfAbsent(word, unused -> new Node());
        }
        node.ending.add(values.size());
        values.add(value);
    }

    List<V> values() {
        return Collections.unmodifiableList(values);
    }

    /** The values whose pattern has a key in common with this pattern or shape, in the order they were added. */
    List<V> overlapping(List<String> pattern) {
        Set<Integer> found = new TreeSet<>();
        visit(root, pattern, 0, false, new HashSet<>(), found);
        return found.stream().map(values::get).toList();
    }

    /** @param inHash whether the word that leads to this node is {@code #}, which can take further words */
    private void visit(
            Node node, List<String> query, int position, boolean inHash, Set<Visit> seen, Set<Integer> found) {
        if (!seen.add(new Visit(node, position))) {
            return;
        }
        Node hash = node.children.get("#");
        if (hash != null) {
            visit(hash, query, position, true, seen, found);
        }
        if (position == query.size()) {
            found.addAll(node.ending);
            return;
        }
        String word = query.get(position);
        boolean many = word.equals("#");
        if (inHash || many) {
            visit(node, query, position + 1, inHash, seen, found);
        }
        boolean any = many || word.equals("*") || word.equals(Topics.ANY);
        for (String edge : any ? node.children.keySet() : List.of(word, "*")) {
            Node child = node.children.get(edge);
            if (child != null && !edge.equals("#")) {
                visit(child, query, many ? position : position + 1, false, seen, found);
            }
        }
    }
}
