package io.github.amqpcontract.testkit.node;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayDeque;
import java.util.Base64;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Evaluates Erlang over a node's standard input and output. That takes a millisecond where {@code rabbitmqctl} takes a
 * second, and opens no port. Thread-safe; evaluations run concurrently.
 */
final class ErlangConsole implements ErlangEvaluator {
    /** The node's side. It starts once RabbitMQ has booted. */
    static final String SERVER = """
            spawn(fun Serve() ->
              case io:get_line("") of
                Line when is_list(Line) ->
                  [Id, Code] = string:lexemes(Line, " \\n"),
                  spawn(fun() ->
                    {Status, Answer} = try
                        {ok, Tokens, _} = erl_scan:string(base64:decode_to_string(Code)),
                        {ok, Forms} = erl_parse:parse_exprs(Tokens),
                        {value, Value, _} = erl_eval:exprs(Forms, []),
                        {ok, Value}
                      catch Class:Reason -> {error, {Class, Reason}} end,
                    Text = iolist_to_binary(io_lib:format("~0p", [Answer])),
                    io:format("@answer ~s ~s ~s~n", [Id, Status, base64:encode(Text)])
                  end),
                  Serve();
                _ -> halt()
              end
            end).
            """.replace('\n', ' ');

    private static final Pattern ANSWER = Pattern.compile("@answer (\\d+) (ok|error) (\\S+)");
    private static final int PATIENCE_SECONDS = 180;
    private static final int KEPT_LINES = 40;

    private final Writer input;
    private final AtomicLong ids = new AtomicLong();
    private final Map<Long, CompletableFuture<String>> pending = new ConcurrentHashMap<>();
    private final CompletableFuture<String> ended = new CompletableFuture<>();

    ErlangConsole(Process node) {
        input = node.outputWriter(UTF_8);
        var reader = new Thread(() -> read(node), "amqp-testkit-console");
        reader.setDaemon(true);
        reader.start();
    }

    @Override
    public String eval(String expressions) {
        long id = ids.incrementAndGet();
        var answer = new CompletableFuture<String>();
        pending.put(id, answer);
        try {
            if (ended.isDone()) {
                throw stopped();
            }
            synchronized (input) {
                input.write(id + " " + Base64.getEncoder().encodeToString((expressions + ".").getBytes(UTF_8)) + "\n");
                input.flush();
            }
            return answer.get(PATIENCE_SECONDS, SECONDS);
        } catch (IOException e) {
            throw stopped();
        } catch (ExecutionException e) {
            throw new IllegalStateException(String.valueOf(e.getCause()), e);
        } catch (TimeoutException e) {
            throw new IllegalStateException("RabbitMQ did not answer in " + PATIENCE_SECONDS + " s: " + expressions, e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted while waiting for RabbitMQ.", e);
        } finally {
            pending.remove(id);
        }
    }

    private IllegalStateException stopped() {
        return new IllegalStateException("RabbitMQ has stopped. Its last output:\n"
                + ended.completeOnTimeout("", 5, SECONDS).join());
    }

    private void read(Process node) {
        Deque<String> lastLines = new ArrayDeque<>();
        try (BufferedReader output = node.inputReader(UTF_8)) {
            for (String line = output.readLine(); line != null; line = output.readLine()) {
                Matcher answer = ANSWER.matcher(line);
                if (answer.find()) {
                    complete(answer);
                } else {
                    lastLines.addLast(line);
                    if (lastLines.size() > KEPT_LINES) {
                        lastLines.removeFirst();
                    }
                }
            }
        } catch (IOException e) {
            lastLines.addLast(e.toString());
        }
        ended.complete(String.join("\n", lastLines));
        pending.values().forEach(waiting -> waiting.completeExceptionally(stopped()));
    }

    private void complete(Matcher answer) {
        CompletableFuture<String> waiting = pending.get(Long.valueOf(answer.group(1)));
        if (waiting == null) {
            return;
        }
        String text = new String(Base64.getDecoder().decode(answer.group(3)), UTF_8);
        if (answer.group(2).equals("ok")) {
            waiting.complete(text);
        } else {
            waiting.completeExceptionally(new IllegalStateException("RabbitMQ raised " + text));
        }
    }
}
