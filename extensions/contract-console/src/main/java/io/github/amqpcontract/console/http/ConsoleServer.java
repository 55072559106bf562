package io.github.amqpcontract.console.http;

import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.Result;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Jetty, listening on one address. */
public final class ConsoleServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ConsoleServer.class);
    private static final int MAX_HEADER_BYTES = 16 << 10;
    private static final int MAX_THREADS = 16;

    private final Server server;
    private final URI link;

    private ConsoleServer(Server server, URI link) {
        this.server = server;
        this.link = link;
    }

    public static Result<ConsoleServer, ContractError> start(
            String address, int port, List<String> hostNames, ApiRoutes routes) {
        QueuedThreadPool threads = new QueuedThreadPool(MAX_THREADS, 4);
        threads.setName("amqp-contract-console");
        Server server = new Server(threads);
        HttpConfiguration http = new HttpConfiguration();
        http.setSendServerVersion(false);
        http.setRequestHeaderSize(MAX_HEADER_BYTES);
        ServerConnector connector = new ServerConnector(server, 1, 1, new HttpConnectionFactory(http));
        connector.setHost(address);
        connector.setPort(port);
        server.addConnector(connector);
        server.setErrorHandler((request, response, callback) -> {
            ConsoleHandler.sendText(
                    response, response.getStatus(), HttpStatus.getMessage(response.getStatus()), callback);
            return true;
        });
        try {
            String host = InetAddress.getByName(address).isAnyLocalAddress() ? "localhost" : address;
            AccessGuard guard = new AccessGuard(
                    Stream.concat(Stream.of(host), hostNames.stream()).toList());
            server.setHandler(new ConsoleHandler(guard, new PageFiles(), routes));
            server.start();
            return Result.ok(new ConsoleServer(
                    server,
                    URI.create("http://" + AccessGuard.inUrl(host) + ":" + connector.getLocalPort() + guard.prefix())));
        } catch (Exception failure) {
            stop(server);
            Throwable cause = Objects.requireNonNullElse(failure.getCause(), failure);
            return Result.defect(new IOException(
                    "The console cannot listen on " + address + ", port " + port + ": " + cause.getMessage(), failure));
        }
    }

    public URI link() {
        return link;
    }

    @Override
    public void close() {
        stop(server);
    }

    private static void stop(Server server) {
        try {
            server.stop();
        } catch (Exception failure) {
            LOG.warn("The console's server did not stop cleanly", failure);
        }
    }
}
