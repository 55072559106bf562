package io.github.amqpcontract.console.letters;

import io.github.amqpcontract.DeadLetter;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.ValidationError;
import io.github.amqpcontract.console.message.BodyForm;
import io.github.amqpcontract.console.message.DraftCheck;
import io.github.amqpcontract.console.message.EditableMessage;
import io.github.amqpcontract.console.message.FieldIssue;
import io.github.amqpcontract.console.message.MessageDraft;
import io.github.amqpcontract.console.message.RouteNames;
import io.github.amqpcontract.dlq.letter.BodyOutline;
import io.github.amqpcontract.dlq.letter.BodyView;
import io.github.amqpcontract.dlq.letter.LetterJson;
import io.github.amqpcontract.wire.MessageVersion;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Holds one letter, or an edit of it, against the contract. Immutable. */
public final class LetterInspector {
    /**
     * All that the page shows of a letter.
     *
     * @param version in words, if it or its schema has one
     * @param message the id of its route in the catalogue, if the contract knows it
     * @param issues how it breaks the contract, as a worker would find now
     * @param draft where an edit starts, if it can be edited
     */
    public record LetterView(
            LetterStory letter,
            List<HeaderRow> headers,
            Map<String, String> properties,
            @Nullable String version,
            int bytes,
            String body,
            boolean masked,
            boolean base64,
            boolean cut,
            @Nullable String message,
            List<FieldIssue> issues,
            BodyForm form,
            @Nullable MessageDraft draft) {}

    /** As text, since a browser would round a long number. */
    record HeaderRow(String name, String value, boolean base64) {}

    private final LetterSchemas schemas;
    private final RouteNames names;

    public LetterInspector(Topology topology, LetterSchemas schemas) {
        this.schemas = schemas;
        this.names = new RouteNames(topology);
    }

    public LetterView inspect(IndexedLetter indexed, DeadLetter real) {
        DeadLetter shown = schemas.shown(real);
        Optional<Source<?>> source = schemas.sourceOf(real);
        Optional<Schema<?>> schema = source.map(schemas::schemaOf);
        BodyForm form = schema.map(BodyForm::of).orElse(BodyForm.JSON);
        BodyView body = form == BodyForm.BASE64 && !shown.isMasked()
                ? BodyView.of(shown.raw(), true)
                : BodyView.of(shown.raw());
        String text = form == BodyForm.JSON ? BodyOutline.indented(body.text()) : body.text();
        Optional<EditableMessage> editable = editable(real);
        return new LetterView(
                LetterStory.of(shown, indexed.deadLetterQueue()),
                new TreeMap<>(shown.raw().headers())
                        .entrySet().stream()
                                .filter(header -> !LetterFingerprint.isOfOneCopy(header.getKey()))
                                .map(header -> new HeaderRow(
                                        header.getKey(),
                                        LetterJson.text(header.getValue()),
                                        header.getValue() instanceof byte[]))
                                .toList(),
                LetterFingerprint.properties(shown.raw()),
                version(real, schema.map(Schema::version).orElse(null)),
                real.raw().bodySize(),
                text,
                shown.isMasked(),
                body.base64(),
                body.cut(),
                source.map(found -> names.id(found.route())).orElse(null),
                schema.map(found -> issues(real, found, text, body.base64() || body.cut() ? BodyForm.BASE64 : form))
                        .orElse(List.of()),
                editable.map(EditableMessage::form).orElse(form),
                editable.map(EditableMessage::start).orElse(null));
    }

    public DraftCheck check(DeadLetter letter, MessageDraft draft) {
        BodyForm form = editable(letter).map(EditableMessage::form).orElse(BodyForm.BASE64);
        return DraftCheck.of(draft, form, edit(letter, draft).map(edit -> ""));
    }

    /** The change to make to the letter's replay, if the worker would then decode it. */
    public Result<UnaryOperator<Encoded>, ValidationError> edit(DeadLetter letter, MessageDraft draft) {
        EditableMessage editable = editable(letter).orElse(null);
        if (editable == null) {
            return Result.err(ValidationError.of(
                    "", "this letter cannot be edited: it is masked, too long, or no message of the contract"));
        }
        Schema<?> schema = schemas.schemaOf(schemas.sourceOf(letter).orElseThrow());
        // Only the draft's own headers are held to the limits: the letter's story may fill more than a producer may.
        return editable.applyTo(Encoded.builder("", "").build(), draft)
                .flatMap(changes -> changes.check(Limits.defaults()))
                .flatMap(changes -> editable.applyTo(LetterSchemas.asSent(letter), draft))
                .flatMap(schema::decode)
                .map(valid -> copy -> editable.applyTo(copy, draft).getOrThrow());
    }

    /** Editing a masked letter would replace its values by the mask, and checking an edit would give them away. */
    private Optional<EditableMessage> editable(DeadLetter letter) {
        return schemas.sourceOf(letter)
                .filter(source -> !schemas.shown(letter).isMasked()
                        && !BodyView.of(letter.raw()).cut())
                .map(source -> new EditableMessage(
                        letter.raw(),
                        BodyForm.of(schemas.schemaOf(source)),
                        schemas.writersOf(source, letter)
                                .flatMap(schema -> schema.headerNames().stream())
                                .collect(Collectors.toSet())));
    }

    private List<FieldIssue> issues(DeadLetter real, Schema<?> schema, String text, BodyForm form) {
        UnaryOperator<String> words = schemas.wordsAbout(real, schema);
        return FieldIssue.in(
                new MessageDraft(text, "", ""),
                form,
                schema.decode(LetterSchemas.asSent(real))
                        .mapErr(invalid -> ValidationError.of(invalid.issues().stream()
                                .map(issue -> ValidationError.Issue.of(
                                        words.apply(issue.path()), words.apply(issue.message())))
                                .toList())));
    }

    private static @Nullable String version(DeadLetter letter, @Nullable Integer current) {
        OptionalInt own = MessageVersion.of(letter.raw());
        if (own.isEmpty()) {
            return "Not a number";
        }
        if (current == null || current == own.getAsInt()) {
            return own.getAsInt() == 1 ? null : Integer.toString(own.getAsInt());
        }
        return own.getAsInt() + ", and the contract is at " + current;
    }
}
