package io.github.amqpcontract.codec;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.amqpcontract.codec.json.JsonMappers;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Changes a JSON body in one way. Bodies are held as ISO-8859-1 text, so that each character is one byte. */
final class BodyMutations {
    private static final String STRING = "\"(?:[^\"\\\\]++|\\\\.)*+\"";
    private static final Pattern NAME = Pattern.compile("(?<=[{,])" + STRING + "(?=:)");
    private static final Pattern SCALAR = Pattern.compile("(?<=[:\\[])(?:" + STRING + "|[-+.\\w]++|\\[]|\\{})");
    private static final Pattern FIELD = Pattern.compile("(?<=[{,])" + STRING + ":(?:" + STRING + "|[-+.\\w]++),");
    private static final Pattern COUNT = Pattern.compile("(?<=\"count\":)\\d++");
    private static final Pattern PUNCTUATION = Pattern.compile("[{}\\[\\]:,]");

    private static final List<String> VALUES = words("""
            null true false 0 -0 -0.0 1 7 01 +1 1. .5 - 1e 1.0 1.5 1.2e3 1E+2 200 -129 70000 2147483648 -2147483649
            9223372036854775807 9223372036854775808 1e400 1e-400 1e1001 1e99999999999 0.1000000000000000055511151231257827
            1772617201.123 NaN Infinity nul truex "" "5" "1.50" "true" "NaN" "a" "open" "Cash" "Lost" "\\ud800" "\\u0041"
            "\\x" "\\u12" "\\u+041" "\\u00G1" "\\U0041" "\\/\\f\\r\\t" "\\\\" "\\" -01 1e+ 1e+-1 1.e1 --1 0x1 1_0
            "1-1-1-1-1" "0000000A-0000-0000-0000-00000000000A" "+000000a-0000-0000-0000-00000000000a"
            "AA==" "AA" "AA=" "A" "AA\\u003d\\u003d" "AA==AA==" "2026-03-04" "2026-03-04T09:40:01+0100"
            "2026-02-30T00:00:00Z" [] {} [1] [null] [2026,3,4] {"a":1} {"type":"Cash"} [[]] 'a' /**/1""");

    private static final List<String> NAMES = words("""
            type Type TYPE sku SKU count Count c_ount _count tenant Tenant x-tenant attempt id note holder Holder tags
            one_byte oneByte deposit inner Inner extra extra \\u0063ount a a\\u0000 \\u0000a \\u0000 \\ud800 \\udc00
            \\ud83d\\ude00 \\ud83dx \\u00e9 \\uffff""");

    /** Overlong forms, surrogates, code points past the last, cut sequences, marks and controls, and some valid ones. */
    private static final List<String> BYTES = words("""
            c080 c1bf e08080 e09fbf f0808080 eda080 edb080 eda0bdedb880 f4908080 f888808080 ff 80 c3 e282 f09f98 efbbbf
            fffe feff 00 0000 1e 7f 0c 09 0a 0d 20 c2a0 c3a9 e282ac efbfbf f09f9880 f48fbfbf""");

    private final Random random;

    BodyMutations(Random random) {
        this.random = random;
    }

    byte[] mutate(byte[] bytes) {
        String body = new String(bytes, ISO_8859_1);
        int at = random.nextInt(body.length() + 1);
        String changed = switch (random.nextInt(17)) {
            case 0, 1, 2 -> replace(body, SCALAR, old -> value());
            case 3 -> replace(body, NAME, old -> name());
            case 4 -> replace(body, NAME, old -> old.toUpperCase(Locale.ROOT));
            case 5, 6 -> replace(body, NAME, old -> name() + ":" + value() + "," + old);
            case 7 -> replace(body, NAME, old -> "\"more\":" + structure() + "," + old);
            case 8 -> replace(body, FIELD, old -> random.nextBoolean() ? "" : old + old);
            case 9 -> replace(body, NAME, old -> (name() + ":1,").repeat(2) + old);
            case 10 -> replace(body, COUNT, old -> random.nextBoolean() ? "7" : "8");
            case 11 -> replace(body, PUNCTUATION, old -> pick(List.of(" ", "\r\n\t", ",", "}", "]")) + old);
            case 12 -> body.substring(0, at) + rawBytes() + body.substring(at);
            case 13 -> random.nextBoolean() ? rawBytes() + body : body + pick(List.of(rawBytes(), "{}", " 1"));
            case 14 -> body.substring(0, at) + body.substring(Math.min(body.length(), at + random.nextInt(3)));
            case 15 -> body.substring(0, at);
            default -> reordered(body);
        };
        return changed.getBytes(ISO_8859_1);
    }

    private String structure() {
        int depth = pick(List.of(1, 2, 55, 60, 64, 120));
        return random.nextBoolean()
                ? "[".repeat(depth) + value() + "]".repeat(depth)
                : "[{" + name() + ":" + value() + "," + name() + ":{" + name() + ":1," + name() + ":2}}]";
    }

    private String value() {
        return switch (random.nextInt(40)) {
            case 0 -> "9".repeat(975 + random.nextInt(30));
            case 1 -> "-0." + "1".repeat(975 + random.nextInt(30));
            case 2, 3, 4 -> "\"a" + pick(List.of("", "", "\\", "\\n")) + rawBytes() + "\"";
            default -> pick(VALUES);
        };
    }

    private String name() {
        return '"'
                + switch (random.nextInt(200)) {
                    case 0 -> "n".repeat(49_999 + random.nextInt(3));
                    case 1, 2, 3, 4, 5, 6, 7, 8, 9 -> rawBytes();
                    default -> pick(NAMES);
                }
                + '"';
    }

    private String rawBytes() {
        return new String(HexFormat.of().parseHex(pick(BYTES)), ISO_8859_1);
    }

    /** Shuffles the fields of each object, but mostly leaves a case's name first. */
    private String reordered(String body) {
        try {
            JsonNode tree = JsonMappers.mapper(List.of(), false).readTree(body.getBytes(ISO_8859_1));
            shuffle(tree);
            return new String(tree.toString().getBytes(UTF_8), ISO_8859_1);
        } catch (IOException | RuntimeException brokenAlready) {
            return body;
        }
    }

    private void shuffle(JsonNode tree) {
        tree.forEach(this::shuffle);
        if (tree instanceof ObjectNode object) {
            List<String> names = new ArrayList<>();
            object.fieldNames().forEachRemaining(names::add);
            Collections.shuffle(names, random);
            if (random.nextInt(8) > 0) {
                names.remove("type");
            }
            names.forEach(name -> object.set(name, object.remove(name)));
        }
    }

    private String replace(String body, Pattern what, UnaryOperator<String> change) {
        List<MatchResult> found = what.matcher(body).results().limit(200).toList();
        if (found.isEmpty()) {
            return body;
        }
        MatchResult one = pick(found);
        return body.substring(0, one.start()) + change.apply(one.group()) + body.substring(one.end());
    }

    private <V> V pick(List<V> values) {
        return values.get(random.nextInt(values.size()));
    }

    private static List<String> words(String text) {
        return List.of(text.split("\\s+"));
    }
}
