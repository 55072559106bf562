package io.github.amqpcontract.worker.consume;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.wire.MessageCopy;
import io.github.amqpcontract.wire.Names;
import io.github.amqpcontract.wire.Text;
import io.github.amqpcontract.worker.handle.Thrown;
import io.vavr.Lazy;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes on a dead letter what went wrong underneath its reason, and where. Together that takes under 3 KiB. */
final class FailureStory {
    private static final String UNNAMED = "amqp-contract";
    private static final String WORKER_PACKAGE = "io.github.amqpcontract.worker.";
    private static final int FIRST_FRAMES = 7;
    private static final int HANDLER_FRAMES = 3;
    private static final int CAUSE_BYTES = 512;
    private static final int FRAME_BYTES = 192;
    private static final int NAME_BYTES = 128;

    /** All headers share one AMQP frame. In a smaller one, the reason and the message's own headers need the room. */
    private static final int ROOM_FOR_THE_CAUSE = 8 << 10;

    private static final int ROOM_FOR_THE_STACK = 16 << 10;

    /** Finding it may wait for a name server, so that is left until the first letter. */
    private static final Lazy<String> HOST = Lazy.of(FailureStory::hostName);

    private final String service;

    FailureStory(String connectionName) {
        this.service = line(connectionName.equals(UNNAMED) ? program() : connectionName, NAME_BYTES);
    }

    Encoded tell(Encoded letter, @Nullable Throwable thrown, int frameMax) {
        Encoded.Builder told = letter.toBuilder().header(Names.SERVICE, service).header(Names.HOST, HOST.get());
        if (thrown != null && frameMax >= ROOM_FOR_THE_CAUSE) {
            try {
                Throwable root = Thrown.rootOf(thrown);
                told.header(Names.ROOT_CAUSE, Text.cut(MessageCopy.lastError(Thrown.describe(root)), CAUSE_BYTES));
                if (frameMax >= ROOM_FOR_THE_STACK) {
                    told.header(Names.FRAMES, String.join("\n", frames(root)));
                }
            } catch (RuntimeException brokenMethod) {
                // The reason has to do.
            }
        }
        return told.build();
    }

    /** The first frames are often a library's, so the handler's own, which are last, are kept too. */
    private static List<String> frames(Throwable root) {
        List<StackTraceElement> stack = List.of(root.getStackTrace());
        List<StackTraceElement> users = stack.stream()
                .takeWhile(frame -> !frame.getClassName().startsWith(WORKER_PACKAGE + "handle."))
                .filter(frame -> !isPlumbing(frame))
                .toList();
        List<String> lines = new ArrayList<>((users.isEmpty() ? stack : users)
                .stream().map(FailureStory::describe).toList());
        int leftOut = lines.size() - FIRST_FRAMES - HANDLER_FRAMES;
        if (leftOut > 1) {
            lines.subList(FIRST_FRAMES, FIRST_FRAMES + leftOut).clear();
            lines.add(FIRST_FRAMES, "... " + leftOut + " more");
        }
        return lines;
    }

    /** What stands between the worker and a handler's method. */
    private static boolean isPlumbing(StackTraceElement frame) {
        return Stream.of(
                        WORKER_PACKAGE + "Handle",
                        "jdk.internal.reflect.",
                        "java.lang.reflect.",
                        "java.lang.invoke.",
                        "org.springframework.aop.")
                .anyMatch(frame.getClassName()::startsWith);
    }

    private static String describe(StackTraceElement frame) {
        StackTraceElement withoutModule = new StackTraceElement(
                frame.getClassName(), frame.getMethodName(), frame.getFileName(), frame.getLineNumber());
        return line(withoutModule.toString(), FRAME_BYTES);
    }

    /** The main class or jar, without its arguments, which may be secret. */
    private static String program() {
        String main = System.getProperty("sun.java.command", "").strip().split(" ", 2)[0];
        return main.isEmpty() ? UNNAMED : main.substring(Math.max(main.lastIndexOf('/'), main.lastIndexOf('\\')) + 1);
    }

    private static String hostName() {
        try {
            return line(InetAddress.getLocalHost().getHostName(), NAME_BYTES);
        } catch (UnknownHostException unresolved) {
            return line(Objects.requireNonNullElse(System.getenv("HOSTNAME"), "unknown"), NAME_BYTES);
        }
    }

    private static String line(String text, int maxBytes) {
        return Text.cut(Text.printable(text), maxBytes);
    }
}
