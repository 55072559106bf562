package io.github.amqpcontract.console.letters;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.ValidationError;
import io.github.amqpcontract.console.message.BodyForm;
import io.github.amqpcontract.console.message.ConsoleJson;
import io.github.amqpcontract.console.message.DraftCheck;
import io.github.amqpcontract.console.message.JsonOutline;
import io.github.amqpcontract.console.message.MessageDraft;
import io.github.amqpcontract.console.message.ReadableBody;
import io.github.amqpcontract.console.message.RouteNames;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Holds one letter, or an edit of it, against the contract. Immutable. */
public final class LetterInspector {
    /**
     * All that the page shows of a letter.
     *
     * @param message the id of its route in the catalogue, if the contract knows it
     * @param issues how it breaks the contract, as a worker would find now
     * @param draft where an edit starts, if it can be edited
     */
    public record LetterView(
            StoredLetter letter,
            List<HeaderRow> headers,
            int bytes,
            List<JsonOutline.OutlineLine> lines,
            boolean base64,
            boolean cut,
            @Nullable String message,
            List<DraftCheck.FieldIssue> issues,
            BodyForm form,
            @Nullable MessageDraft draft) {}

    /** As text, since a browser would round a long number. */
    record HeaderRow(String name, String value) {}

    private final Topology topology;
    private final RouteNames names;

    public LetterInspector(Topology topology) {
        this.topology = topology;
        this.names = new RouteNames(topology);
    }

    public LetterView inspect(IndexedLetter letter) throws IOException {
        StoredLetter stored = letter.stored();
        Encoded message = stored.message(letter.body());
        Optional<Source<?>> source = sourceOf(stored, message);
        Optional<Schema<?>> schema = source.map(topology::schemaOf);
        BodyForm form = schema.map(BodyForm::of).orElse(BodyForm.JSON);
        ReadableBody body =
                schema.isPresent() ? ReadableBody.of(message, form == BodyForm.BASE64) : ReadableBody.of(message);
        List<HeaderRow> headers = new ArrayList<>();
        stored.headers()
                .forEach((name, value) -> headers.add(
                        new HeaderRow(name, value instanceof String text ? text : ConsoleJson.text(value))));
        return new LetterView(
                stored,
                headers,
                message.bodySize(),
                form == BodyForm.JSON && !body.base64()
                        ? JsonOutline.of(body.text())
                        : List.of(new JsonOutline.OutlineLine(body.text(), "")),
                body.base64(),
                body.cut(),
                source.map(found -> names.id(found.route())).orElse(null),
                schema.map(found -> DraftCheck.of(found.decode(message), payload -> null)
                                .issues())
                        .orElse(List.of()),
                form,
                schema.filter(unused -> !body.cut())
                        .map(found -> draft(stored, body, typedHeadersOf(source.orElseThrow()), form))
                        .orElse(null));
    }

    /** The change to make to the letter's replay, if the worker would then decode it. */
    public Result<UnaryOperator<Encoded>, ValidationError> edit(IndexedLetter letter, MessageDraft draft)
            throws IOException {
        StoredLetter stored = letter.stored();
        Encoded message = stored.message(new byte[0]);
        Optional<Source<?>> source = sourceOf(stored, message);
        if (source.isEmpty()) {
            return Result.err(ValidationError.of(
                    "", "the contract has no message for this letter, so an edit cannot be checked"));
        }
        Schema<?> schema = topology.schemaOf(source.get());
        Set<String> headers = typedHeadersOf(source.get());
        // Only the draft's own headers are checked: the letter's story may fill more than a producer's limit.
        Encoded bare = Encoded.builder(message.exchange(), message.routingKey()).build();
        return draft.applyTo(bare, schema, headers)
                .flatMap(edited -> edited.check(Limits.defaults()))
                .flatMap(edited -> draft.applyTo(message, schema, headers))
                .flatMap(edited -> schema.decode(edited).map(payload -> edited))
                .map(valid -> copy -> draft.applyTo(copy, schema, headers).getOrThrow());
    }

    private Optional<Source<?>> sourceOf(StoredLetter stored, Encoded message) {
        return Optional.ofNullable(stored.queue()).flatMap(queue -> topology.sourceOf(queue, message));
    }

    private Set<String> typedHeadersOf(Source<?> source) {
        return Stream.concat(Stream.of(source.route()), topology.casesOf(source).stream())
                .flatMap(route -> route.schema().headerNames().stream())
                .collect(Collectors.toSet());
    }

    private static MessageDraft draft(StoredLetter stored, ReadableBody body, Set<String> headerNames, BodyForm form) {
        Map<String, @Nullable Object> typed = new TreeMap<>(stored.headers());
        typed.keySet().retainAll(headerNames);
        String text = body.base64() && form != BodyForm.BASE64
                ? new String(Base64.getMimeDecoder().decode(body.text()), UTF_8)
                : body.text();
        return new MessageDraft(
                form == BodyForm.JSON ? JsonOutline.indented(text) : text,
                headerNames.isEmpty() ? "" : JsonOutline.indented(ConsoleJson.text(typed)));
    }
}
