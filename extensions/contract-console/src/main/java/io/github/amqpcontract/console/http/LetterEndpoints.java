package io.github.amqpcontract.console.http;

import io.github.amqpcontract.DeadLetter;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.ValidationError;
import io.github.amqpcontract.console.letters.IndexedLetter;
import io.github.amqpcontract.console.letters.IndexedQueue;
import io.github.amqpcontract.console.letters.LetterAction;
import io.github.amqpcontract.console.letters.LetterFilter;
import io.github.amqpcontract.console.letters.LetterIndex;
import io.github.amqpcontract.console.letters.LetterInspector;
import io.github.amqpcontract.console.letters.LetterOperations;
import io.github.amqpcontract.console.letters.LetterPage;
import io.github.amqpcontract.console.letters.LetterSchemas;
import io.github.amqpcontract.console.letters.LetterSearch;
import io.github.amqpcontract.console.map.QueueMonitor;
import io.github.amqpcontract.dlq.letter.LetterJson;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/** What the dead-letter pages ask for. Only {@code letters/read} and the changes touch the broker. */
public final class LetterEndpoints {
    record LettersView(List<IndexedQueue.ReadingView> queues, LetterPage page, int upTo) {}

    private static final int MAX_SEARCH = 500;

    private final LetterIndex index;
    private final LetterOperations operations;
    private final LetterInspector inspector;
    private final LetterSchemas schemas;
    private final QueueMonitor monitor;
    private final LetterSearch search = new LetterSearch();

    public LetterEndpoints(
            LetterIndex index,
            LetterOperations operations,
            LetterInspector inspector,
            LetterSchemas schemas,
            QueueMonitor monitor) {
        this.schemas = schemas;
        this.index = index;
        this.operations = operations;
        this.inspector = inspector;
        this.monitor = monitor;
    }

    public void addTo(ApiRoutes routes) {
        routes.get("letters", this::page);
        routes.get("letters/download", this::download);
        routes.get("letters/gone", this::gone);
        routes.post("letters/read", this::read);
        routes.change("letters/replay", request -> operations.replay(shown(request), request.caller()));
        routes.change("letters/discard", request -> operations.discard(shown(request), request.caller()));
        routes.get("actions", request -> operations.recent());
        routes.get("letter", request -> inspector.inspect(letter(request), whole(letter(request))));
        routes.post("letter/check", request -> inspector.check(whole(letter(request)), request.draft()));
        routes.change("letter/edit", this::edit);
    }

    private LettersView page(ApiRequest request) throws IOException {
        // In this order, so that a page never says that all is read and then lists letters from before that.
        List<IndexedQueue.ReadingView> queues = index.queues().stream()
                .map(queue -> queue.view(monitor.isCounted(queue.name())))
                .toList();
        List<IndexedLetter> all = index.letters();
        int upTo = all.isEmpty() ? 0 : all.get(all.size() - 1).id();
        LetterFilter filter = filter(request);
        LetterPage page = LetterPage.of(search.find(all, filter.text()), filter, request.number("offset", 0));
        return new LettersView(queues, page, upTo);
    }

    /** Those of the ids whose letters have left their queues. */
    private Set<Long> gone(ApiRequest request) {
        Set<Long> ids = new HashSet<>(request.numbers("ids"));
        index.letters().forEach(letter -> ids.remove((long) letter.id()));
        return ids;
    }

    /** Reads the shortest queues first. The one that {@code anyway} names is read even if that could lose letters. */
    private Map<String, Integer> read(ApiRequest request) {
        index.queue(request.text("anyway")).ifPresent(queue -> operations.readAnyway(queue, request.caller()));
        boolean again = request.text("again").equals("true");
        List<IndexedQueue> due = index.queues().stream()
                .filter(queue -> queue.isDue(again))
                .map(queue -> Map.entry(queue, queue.depth()))
                .sorted(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .toList();
        due.forEach(operations::read);
        return Map.of("queues", due.size());
    }

    private ApiRoutes.Download download(ApiRequest request) throws IOException {
        List<IndexedLetter> letters = shown(request);
        return out -> {
            for (IndexedLetter letter : letters) {
                DeadLetter whole = letter.whole().orElseThrow(() -> new IOException("A letter has left its queue."));
                out.write(LetterJson.MAPPER.writeValueAsBytes(LetterJson.write(schemas.shown(whole))));
                out.write('\n');
            }
        };
    }

    private LetterAction.ActionView edit(ApiRequest request) throws IOException {
        IndexedLetter letter = letter(request);
        Result<UnaryOperator<Encoded>, ValidationError> edit = inspector.edit(whole(letter), request.draft());
        if (edit instanceof Result.Err<?, ValidationError> invalid) {
            throw new RequestRefusal(422, "The edit was refused: " + invalid.error());
        }
        return operations.replayEdited(letter, edit.getOrThrow(), request.caller());
    }

    /**
     * The letters that the page showed: those with these ids, or those that met its filter. Ids only grow and a letter
     * never changes, so the last id that the page had seen shuts out every later arrival.
     */
    private List<IndexedLetter> shown(ApiRequest request) throws IOException {
        Set<Long> ids = new HashSet<>(request.numbers("ids"));
        long upTo = request.number("upTo", -1);
        if (ids.isEmpty() && upTo < 0) {
            throw new RequestRefusal(400, "Say which letters, with \"ids\" or \"upTo\".");
        }
        List<IndexedLetter> all = index.letters();
        LetterFilter filter = filter(request);
        List<IndexedLetter> shown = ids.isEmpty()
                ? search.find(all, filter.text()).stream()
                        .filter(letter -> letter.id() <= upTo && filter.takes(letter))
                        .toList()
                : all.stream()
                        .filter(letter -> ids.contains((long) letter.id()))
                        .toList();
        if (shown.isEmpty()) {
            throw new RequestRefusal(410, "Those letters are gone. Someone may have replayed or discarded them.");
        }
        return shown;
    }

    private IndexedLetter letter(ApiRequest request) {
        return index.letter(request.number("id", -1)).orElseThrow(LetterEndpoints::noLongerThere);
    }

    private static DeadLetter whole(IndexedLetter letter) throws IOException {
        return letter.whole().orElseThrow(LetterEndpoints::noLongerThere);
    }

    private static RequestRefusal noLongerThere() {
        return new RequestRefusal(410, "This letter is no longer in its queue.");
    }

    private static LetterFilter filter(ApiRequest request) {
        if (request.text("q").length() > MAX_SEARCH) {
            throw new RequestRefusal(400, "A search may have at most " + MAX_SEARCH + " characters.");
        }
        return new LetterFilter(
                request.text("q").strip(),
                request.text("queue"),
                request.text("group"),
                request.number("from", Long.MIN_VALUE),
                request.number("to", Long.MAX_VALUE));
    }
}
