package io.github.amqpcontract.tools.input;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.StringReader;
import java.math.BigInteger;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** Reads YAML as JSON values, with its aliases and merge keys. Jackson's own reader loses an alias that is inside an anchor. Used once. */
final class YamlTree {
    private static final int MAX_DEPTH = 200;
    /** SnakeYAML's time grows with the square of a line's length. */
    private static final int MAX_LINE = 1 << 18;
    /** In characters, once the aliases are spelled out. A long text may always double. */
    private static final int MAX_SIZE = 16 << 20;

    private static final int SIZE_OF_A_VALUE = 8;
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private final long maxSize;
    private int size;

    private YamlTree(long maxSize) {
        this.maxSize = maxSize;
    }

    /** Throws a {@link YAMLException} that says what is wrong. */
    static JsonNode read(String text) {
        if (text.lines().anyMatch(line -> line.length() > MAX_LINE)) {
            throw new YAMLException("a line is over " + MAX_LINE + " characters long");
        }
        LoaderOptions limits = new LoaderOptions();
        limits.setCodePointLimit(Integer.MAX_VALUE);
        limits.setMaxAliasesForCollections(Integer.MAX_VALUE);
        limits.setNestingDepthLimit(MAX_DEPTH);
        // Composing makes no object of any class, whatever the tags say.
        Node root = new Yaml(limits).compose(new StringReader(text));
        return root == null ? NODES.missingNode() : new YamlTree(Math.max(MAX_SIZE, 2L * text.length())).value(root, 0);
    }

    private JsonNode value(Node node, int depth) {
        size += SIZE_OF_A_VALUE
                + (node instanceof ScalarNode scalar ? scalar.getValue().length() : 0);
        if (size > maxSize || depth > MAX_DEPTH) {
            throw new YAMLException("its aliases form a cycle, or multiply beyond any real document");
        }
        if (node instanceof SequenceNode list) {
            ArrayNode array = NODES.arrayNode();
            list.getValue().forEach(item -> array.add(value(item, depth + 1)));
            return array;
        }
        return node instanceof MappingNode mapping ? object(mapping, depth) : scalar((ScalarNode) node);
    }

    private JsonNode object(MappingNode mapping, int depth) {
        ObjectNode object = NODES.objectNode();
        Set<String> own = new HashSet<>();
        for (NodeTuple entry : mapping.getValue()) {
            if (!(entry.getKeyNode() instanceof ScalarNode key) || !own.add(key.getValue())) {
                throw new YAMLException("the key at line "
                        + (entry.getKeyNode().getStartMark().getLine() + 1) + " is repeated, or is not text");
            }
            size += key.getValue().length();
            JsonNode value = value(entry.getValueNode(), depth + 1);
            if (key.getTag().equals(Tag.MERGE)) {
                (value.isArray() ? JsonNodes.values(value) : Stream.of(value))
                        .forEach(merged -> merged.properties()
                                .forEach(field -> object.putIfAbsent(field.getKey(), field.getValue())));
            } else {
                object.set(key.getValue(), value);
            }
        }
        return object;
    }

    /** As YAML 1.2 reads it, which AsyncAPI asks for: {@code no} and {@code 2030-01-31} are text. */
    private static JsonNode scalar(ScalarNode node) {
        String text = node.getValue();
        if (!node.isPlain() || text.length() > 100) {
            return NODES.textNode(text);
        }
        if (text.matches("|~|null|Null|NULL")) {
            return NODES.nullNode();
        }
        if (text.matches("true|True|TRUE|false|False|FALSE")) {
            return NODES.booleanNode(Boolean.parseBoolean(text));
        }
        if (text.matches("[-+]?\\d+")) {
            return NODES.numberNode(new BigInteger(text));
        }
        return text.matches("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?")
                ? NODES.numberNode(Double.parseDouble(text))
                : NODES.textNode(text);
    }
}
