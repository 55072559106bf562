package io.github.amqpcontract.testkit.node;

import java.util.Collection;
import java.util.stream.Collectors;

/** Asks the queues themselves what they hold; the broker's statistics lag by seconds. */
public final class QueueInspector {
    /**
     * A quorum queue's total includes unacked messages and those that it is still dead-lettering. The queues cannot be
     * read at one instant, so they are read twice: an unchanged Raft index shows that nothing moved in between.
     */
    private static final String QUERY = """
            Read = fun(Name) ->
              case rabbit_amqqueue:lookup(rabbit_misc:r(%s, queue, Name)) of
                {error, not_found} -> {0, missing};
                {ok, Q} ->
                  case amqqueue:get_type(Q) of
                    rabbit_quorum_queue ->
                      case ra:leader_query(amqqueue:get_pid(Q), fun rabbit_fifo:query_messages_total/1) of
                        {ok, {Index, Count}, _} -> {Count, Index};
                        _ -> {1, no_leader}
                      end;
                    _ -> {proplists:get_value(messages, rabbit_amqqueue:info(Q, [messages])), no_index}
                  end
              end
            end,
            Names = [%s],
            First = lists:map(Read, Names),
            lists:all(fun({Count, _}) -> Count =:= 0 end, First) andalso First =:= lists:map(Read, Names)""";

    private QueueInspector() {}

    /** Whether these queues hold no message at all, ready or not. A missing queue holds none. */
    @SuppressWarnings("InlineFormatString")
    public static boolean isEmpty(ErlangEvaluator node, String virtualHost, Collection<String> queues) {
        String names = queues.stream().map(ErlangEvaluator::binary).collect(Collectors.joining(","));
        return node.eval(QUERY.formatted(ErlangEvaluator.binary(virtualHost), names))
                .equals("true");
    }
}
