package io.github.amqpcontract.tools.input;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.github.amqpcontract.Result;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Parses a JSON or YAML file of anyone's, whatever it holds. */
public final class DocumentParser {
    private static final ObjectMapper JSON = JsonMapper.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    private static final Pattern JSON_START = Pattern.compile("\\s*+\\{\\s*+\"");
    private static final int MAX_DEPTH = 200;

    private DocumentParser() {}

    /** Reads one byte more than the limit, so that the caller can tell a file that is over it. */
    public static Result<byte[], String> bytes(Path file, int limit) {
        try (InputStream in = Files.newInputStream(file)) {
            return Result.ok(in.readNBytes(limit + 1));
        } catch (NoSuchFileException e) {
            return Result.err("does not exist.");
        } catch (IOException e) {
            return Result.err("cannot be read: " + e);
        }
    }

    /** An Err continues a sentence that starts with the file's name. */
    public static Result<JsonNode, String> parse(byte[] bytes) {
        StringWriter text = new StringWriter();
        try (Reader reader = new UnicodeReader(new ByteArrayInputStream(bytes))) {
            reader.transferTo(text);
            JsonNode root = read(text.toString());
            return isDeeperThan(MAX_DEPTH, root)
                    ? Result.err("is nested over " + MAX_DEPTH + " deep.")
                    : Result.ok(root);
        } catch (JsonProcessingException e) {
            JsonLocation at = e.getLocation();
            return Result.err("is not valid JSON" + (at == null ? "" : " at line " + at.getLineNr()) + ": "
                    + e.getOriginalMessage().replaceAll("\\s+", " ").strip());
        } catch (YAMLException e) {
            return Result.err("is not valid YAML: "
                    + String.valueOf(e.getMessage()).replaceAll("\\s+", " ").strip());
        } catch (IOException e) {
            return Result.err("is not UTF-8, nor UTF-16 with a byte-order mark. Save it as UTF-8.");
        }
    }

    private static boolean isDeeperThan(int depth, JsonNode json) {
        for (JsonNode child : json) {
            if (depth == 0 || isDeeperThan(depth - 1, child)) {
                return true;
            }
        }
        return false;
    }

    private static JsonNode read(String text) throws JsonProcessingException {
        // YAML too may start with a brace, but then rarely quotes its first key.
        return JSON_START.matcher(text).lookingAt() ? JSON.readTree(text) : YamlTree.read(text);
    }
}
