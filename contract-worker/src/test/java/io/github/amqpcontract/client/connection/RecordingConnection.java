package io.github.amqpcontract.client.connection;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;

/** A connection with no broker behind it, whose one channel writes down each call. */
public final class RecordingConnection implements AutoCloseable {
    public final BlockingQueue<String> calls = new LinkedBlockingQueue<>();
    public final CompletableFuture<com.rabbitmq.client.Consumer> consumer = new CompletableFuture<>();
    public final OpenConnection connection;
    public final Channel channel;

    /** What a call of this name throws. */
    public final Map<String, Exception> failures = new ConcurrentHashMap<>();

    private final ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    private final BrokerSocket socket = new BrokerSocket();

    public RecordingConnection() throws IOException {
        socket.connect(server.getLocalSocketAddress(), 0);
        channel = (Channel) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Channel.class}, (proxy, method, arguments) -> {
                    String name = method.getName();
                    if (name.equals("isOpen")) {
                        return true;
                    }
                    if (name.equals("setDefaultConsumer")) {
                        consumer.complete((com.rabbitmq.client.Consumer) arguments[0]);
                    }
                    calls.add(name.matches("basic(Ack|Nack|Reject|Qos)") ? name + Arrays.toString(arguments) : name);
                    if (failures.containsKey(name)) {
                        throw failures.get(name);
                    }
                    return name.equals("basicConsume") ? "tag" : null;
                });
        Connection amqp = (Connection) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Connection.class},
                (proxy, method, arguments) -> switch (method.getName()) {
                    case "createChannel" -> channel;
                    case "isOpen" -> true;
                    default -> 0;
                });
        connection = new OpenConnection(
                amqp, socket, BrokerAddress.parse("amqp://localhost").getOrThrow());
    }

    @Override
    public void close() throws IOException {
        socket.close();
        server.close();
    }
}
