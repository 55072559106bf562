package io.github.amqpcontract.testkit.node;

import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Asks the queues themselves what they hold; the broker's statistics lag by seconds. */
public final class QueueInspector {
    /**
     * The queues cannot be read at one instant, so they are read twice: an unchanged Raft index shows that nothing moved in
     * between. A queue that cannot be read differs each time.
     */
    private static final String CONTENTS = """
            Count = fun(Q) ->
                case amqqueue:get_type(Q) of
                    rabbit_quorum_queue ->
                        Both = fun(S) -> {rabbit_fifo:query_messages_total(S), rabbit_fifo:query_stat(S)} end,
                        {ok, {Index, {Total, {Ready, Consumers}}}, _} = ra:leader_query(amqqueue:get_pid(Q), Both),
                        {Total, Ready, Consumers, Index};
                    _ ->
                        [{_, Total}, {_, Ready}, {_, Consumers}] =
                            rabbit_amqqueue:info(Q, [messages, messages_ready, consumers]),
                        {Total, Ready, Consumers, no_index}
                end
            end,
            Queues = %s,
            Read = fun() -> [{amqqueue:get_name(Q), try Count(Q) catch _:_ -> make_ref() end} || Q <- Queues] end,
            First = Read(),
            case First =:= Read() of
                true -> [{base64:encode_to_string(N), T, R, C} || {{resource, _, _, N}, {T, R, C, _}} <- First];
                false -> moving
            end""";

    private static final Pattern ONE_QUEUE = Pattern.compile("\\{\"([^\"]+)\",(\\d+),(\\d+),(\\d+)}");

    /** {@code total} has the ready messages, the unacked ones and those that are being dead-lettered. */
    public record Contents(long total, long ready, long consumers) {}

    private QueueInspector() {}

    /** What each queue but the streams held at one moment, by its name. Empty if messages were moving. */
    public static Optional<Map<String, Contents>> contents(ErlangEvaluator node, String virtualHost) {
        return read(
                node,
                "[Q || Q <- rabbit_amqqueue:list(" + ErlangEvaluator.binary(virtualHost)
                        + "), amqqueue:get_type(Q) =/= rabbit_stream_queue]");
    }

    @SuppressWarnings("InlineFormatString")
    private static Optional<Map<String, Contents>> read(ErlangEvaluator node, String whichQueues) {
        String answer = node.eval(CONTENTS.formatted(whichQueues));
        Map<String, Contents> queues = new TreeMap<>();
        ONE_QUEUE
                .matcher(answer.replaceAll("\\s", ""))
                .results()
                .forEach(queue -> queues.put(
                        new String(Base64.getDecoder().decode(queue.group(1)), StandardCharsets.UTF_8),
                        new Contents(
                                Long.parseLong(queue.group(2)),
                                Long.parseLong(queue.group(3)),
                                Long.parseLong(queue.group(4)))));
        return answer.equals("moving") ? Optional.empty() : Optional.of(queues);
    }

    /** Whether these queues together hold no more than this many messages, ready or not. A missing queue holds none. */
    public static boolean holdAtMost(ErlangEvaluator node, String virtualHost, Collection<String> queues, long most) {
        String names = queues.stream().map(ErlangEvaluator::binary).collect(Collectors.joining(","));
        String found = "[Q || N <- [" + names + "], {ok, Q} <- [rabbit_amqqueue:lookup(rabbit_misc:r("
                + ErlangEvaluator.binary(virtualHost) + ", queue, N))]]";
        return read(node, found)
                .filter(all -> all.values().stream().mapToLong(Contents::total).sum() <= most)
                .isPresent();
    }

    /** Whether these queues hold no message at all. */
    public static boolean isEmpty(ErlangEvaluator node, String virtualHost, Collection<String> queues) {
        return holdAtMost(node, virtualHost, queues, 0);
    }
}
