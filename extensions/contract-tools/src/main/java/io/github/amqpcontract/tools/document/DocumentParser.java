package io.github.amqpcontract.tools.document;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import io.github.amqpcontract.Result;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Parses a JSON or YAML file of anyone's, whatever it holds. */
public final class DocumentParser {
    private DocumentParser() {}

    /** An Err continues a sentence that starts with the file's name. */
    public static Result<JsonNode, String> parse(byte[] bytes) {
        StringWriter text = new StringWriter();
        try (Reader reader = new UnicodeReader(new ByteArrayInputStream(bytes))) {
            reader.transferTo(text);
            return Result.ok(read(text.toString()));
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

    private static JsonNode read(String text) throws JsonProcessingException {
        // YAML too may start with a brace, but then rarely quotes its first key.
        return text.matches("(?s)\\s*+\\{\\s*+\".*") ? DocumentFormats.JSON.readTree(text) : YamlTree.read(text);
    }
}
