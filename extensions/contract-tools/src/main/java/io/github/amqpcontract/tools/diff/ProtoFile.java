package io.github.amqpcontract.tools.diff;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The .proto text that contract-protobuf exports, read back. That text has one declaration on each line, and no nested
 * types or imports. This is not a parser for any other.
 *
 * @param root the payload's message
 * @param enums each enum's values by number, in the order of their declaration
 * @param listsDefaults false for proto2 text from a release that left out the defaults
 */
record ProtoFile(
        String root, Map<String, Message> messages, Map<String, Map<Integer, String>> enums, boolean listsDefaults) {
    record Message(Map<Integer, Field> fields, List<Range> reserved) {
        boolean reserves(int number) {
            return reserved.stream().anyMatch(range -> range.first <= number && number <= range.last);
        }
    }

    record Range(int first, int last) {}

    /**
     * A field.
     *
     * @param container what holds its values on the wire: empty for one value, or such as {@code repeated}
     * @param oneof empty if it is in none
     * @param statedDefault as the text spells it; empty if it states none
     */
    record Field(
            int number,
            String name,
            String container,
            String type,
            boolean required,
            String oneof,
            String statedDefault) {
        String fullType() {
            return (container + " " + type).strip();
        }
    }

    private static final String ROOT_MARK = "// @RootNode";
    private static final String DEFAULTS_MARK = "// Fields state their defaults.";
    private static final Pattern BLOCK = Pattern.compile("(message|enum|oneof) (\\w+) \\{");
    private static final Pattern FIELD = Pattern.compile("(?:(?<label>optional|required|repeated) )?"
            + "(?:map<(?<key>\\w+), )?(?<type>\\w+)>? (?<name>\\w+) = (?<number>\\d{1,9})"
            + "(?: \\[default = (?<default>.*)])?;(?<group> // as a group)?");
    private static final Pattern RESERVED = Pattern.compile("reserved (\\d{1,9}) to (\\d{1,9});");
    private static final Pattern VALUE = Pattern.compile("(\\w+) = (-?\\d{1,10});");

    /** Empty for any other text. */
    static Optional<ProtoFile> parse(String text) {
        Map<String, Message> messages = new LinkedHashMap<>();
        Map<String, Map<Integer, String>> enums = new HashMap<>();
        Message message = null;
        Map<Integer, String> values = null;
        String oneof = "";
        for (String line : text.lines().map(String::strip).toList()) {
            Matcher block = BLOCK.matcher(line);
            Matcher field = FIELD.matcher(line);
            Matcher reserved = RESERVED.matcher(line);
            Matcher value = VALUE.matcher(line);
            if (block.matches()) {
                String name = block.group(2);
                switch (block.group(1)) {
                    case "message" ->
                        message = messages.computeIfAbsent(
                                name, unused -> new Message(new TreeMap<>(), new ArrayList<>()));
                    case "enum" -> values = enums.computeIfAbsent(name, unused -> new LinkedHashMap<>());
                    default -> oneof = name;
                }
            } else if (message != null && field.matches()) {
                Field parsed = field(field, oneof);
                message.fields.put(parsed.number, parsed);
            } else if (message != null && reserved.matches()) {
                message.reserved.add(
                        new Range(Integer.parseInt(reserved.group(1)), Integer.parseInt(reserved.group(2))));
            } else if (values != null && value.matches()) {
                values.put((int) Long.parseLong(value.group(2)), value.group(1));
            } else if (line.equals("}")) {
                oneof = "";
            } else if (!line.isEmpty()
                    && !line.equals(ROOT_MARK)
                    && !line.equals(DEFAULTS_MARK)
                    && !line.startsWith("syntax = ")) {
                return Optional.empty();
            }
        }
        return messages.keySet().stream()
                .findFirst()
                .filter(unused -> text.contains(ROOT_MARK))
                .map(root -> new ProtoFile(
                        root, messages, enums, text.contains(DEFAULTS_MARK) || text.startsWith("syntax = \"proto3\"")));
    }

    /** What a reader takes a single field for when a message lacks it. An enum's value is given by its number. */
    String defaultOf(Field field) {
        Map<Integer, String> values = enums.get(field.type);
        if (values == null) {
            return field.statedDefault.matches("0|0\\.0|false|\"\"") ? "" : field.statedDefault;
        }
        return values.entrySet().stream()
                .filter(value ->
                        field.statedDefault.isEmpty() || value.getValue().equals(field.statedDefault))
                .map(value -> "number " + value.getKey())
                .findFirst()
                .orElse("");
    }

    private static Field field(Matcher line, String oneof) {
        String label = Objects.toString(line.group("label"), "");
        String container = (label.equals("repeated") ? "repeated " : "")
                + (line.group("key") == null ? "" : "map from " + line.group("key") + " to ")
                + (line.group("group") == null ? "" : "group ");
        return new Field(
                Integer.parseInt(line.group("number")),
                line.group("name"),
                container.strip(),
                line.group("type"),
                label.equals("required"),
                oneof,
                Objects.toString(line.group("default"), ""));
    }
}
