package io.github.amqpcontract.console;

import com.google.errorprone.annotations.CheckReturnValue;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.ContractError.Problem;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.client.Connections;
import io.github.amqpcontract.console.database.DatabaseMonitor;
import io.github.amqpcontract.console.http.AccessGuard;
import io.github.amqpcontract.console.http.ApiRoutes;
import io.github.amqpcontract.console.http.ConsoleServer;
import io.github.amqpcontract.console.http.ContractEndpoints;
import io.github.amqpcontract.console.http.DatabaseEndpoints;
import io.github.amqpcontract.console.http.LetterEndpoints;
import io.github.amqpcontract.console.letters.LetterIndex;
import io.github.amqpcontract.console.letters.LetterInspector;
import io.github.amqpcontract.console.letters.LetterOperations;
import io.github.amqpcontract.console.letters.LetterSchemas;
import io.github.amqpcontract.console.look.BackgroundLook;
import io.github.amqpcontract.console.map.ContractGraph;
import io.github.amqpcontract.console.map.DriftRow;
import io.github.amqpcontract.console.map.QueueMonitor;
import io.github.amqpcontract.console.map.ServicesView;
import io.github.amqpcontract.console.message.ChangeLog;
import io.github.amqpcontract.console.message.Masking;
import io.github.amqpcontract.console.message.MessageCatalogue;
import io.github.amqpcontract.console.message.TestMessageSender;
import io.github.amqpcontract.tools.ManagementApi;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A running web console for one contract: a live map of its queues, a catalogue of its messages, and its dead letters.
 *
 * <p>It declares nothing on the broker, and it starts even if the broker is down. Thread-safe.
 */
public final class WebConsole implements AutoCloseable {
    private final ConsoleServer server;

    /** Each stops something that works for the server. */
    private final List<Runnable> stops;

    private WebConsole(ConsoleServer server, List<Runnable> stops) {
        this.server = server;
        this.stops = stops;
    }

    /** A console for this contract, on the broker of these connections. */
    public static Builder builder(Contract contract, Connections connections) {
        return new Builder(contract, connections);
    }

    /** The link to open. It holds a random token, and whoever has it can do all that the console can. */
    public URI link() {
        return server.link();
    }

    /** Stops serving, and gives an operation on dead letters up to 10 s to settle those under way. */
    @Override
    public void close() {
        server.close();
        stops.forEach(Runnable::run);
    }

    /** The console's options. For one thread. Mistakes are reported by {@link #start()}. */
    public static final class Builder {
        private static final Logger LOG = LoggerFactory.getLogger(WebConsole.class);

        private final Contract contract;
        private final Connections connections;
        private final List<String> hostNames = new ArrayList<>();
        private String address = "127.0.0.1";
        private int port;
        private boolean readOnly;
        private boolean reveal;
        private @Nullable ManagementApi management;
        private @Nullable DataSource database;
        private @Nullable Path deployed;
        private Consumer<String> changeLog = LOG::info;

        private Builder(Contract contract, Connections connections) {
            this.contract = contract;
            this.connections = connections;
        }

        /** The port to listen on. The default, 0, is any free one. */
        public Builder port(int port) {
            this.port = port;
            return this;
        }

        /** The address to listen on. Default {@code 127.0.0.1}. The console speaks plain HTTP: for any other, put TLS in front. */
        public Builder listen(String address) {
            this.address = address;
            return this;
        }

        /** Also answers under this host name, such as a proxy's. By default only under loopback's and the one it listens on. */
        public Builder allowHost(String name) {
            hostNames.add(name);
            return this;
        }

        /** Refuses to send, replay and discard. Reading dead letters still rotates their queue. Default false. */
        public Builder readOnly(boolean readOnly) {
            this.readOnly = readOnly;
            return this;
        }

        /** Also shows where the broker differs from the contract. Null, the default, does not. */
        public Builder management(@Nullable ManagementApi management) {
            this.management = management;
            return this;
        }

        /** Also shows this database's outbox and workflows, which it only reads. Null, the default, does not. */
        public Builder database(@Nullable DataSource database) {
            this.database = database;
            return this;
        }

        /**
         * Also names the services that publish and handle, from the folder in which each deploy records its AsyncAPI
         * document. Null, the default, does not.
         */
        public Builder deployed(@Nullable Path folder) {
            this.deployed = folder;
            return this;
        }

        /** Shows and searches the values that are marked {@code @Sensitive}, and lets their letters be edited. Default false. */
        public Builder reveal(boolean reveal) {
            this.reveal = reveal;
            return this;
        }

        /** Hears of each change, as one printable line, on any thread. By default they are logged at INFO. */
        public Builder onChange(Consumer<String> changeLog) {
            this.changeLog = changeLog;
            return this;
        }

        /** An Err if the contract or an option is wrong, and a Defect if the port cannot be had. */
        @CheckReturnValue
        public Result<WebConsole, ContractError> start() {
            if (Stream.concat(Stream.of(contract, connections, address, changeLog), hostNames.stream())
                    .anyMatch(Objects::isNull)) {
                return refuse("WebConsole", "was given null. Every argument is required.");
            }
            if (port < 0 || port > 65_535) {
                return refuse("port", "must be from 0 to 65535, but is " + port + ".");
            }
            if (!Stream.concat(Stream.of(address), hostNames.stream()).allMatch(AccessGuard::isHostName)) {
                return refuse("host", "must be a name or an IP address, with no scheme, port or path.");
            }
            if (deployed != null && !Files.isDirectory(deployed)) {
                return refuse("deployed", "must be a folder, but " + deployed + " is none.");
            }
            return contract.check().flatMap(this::start);
        }

        private Result<WebConsole, ContractError> start(Topology topology) {
            ChangeLog log = new ChangeLog(changeLog);
            ContractGraph graph = new ContractGraph(topology);
            Masking masking = new Masking(topology, reveal);
            LetterSchemas schemas = new LetterSchemas(topology, masking);
            LetterIndex index = new LetterIndex(schemas, graph.deadLetterQueues());
            LetterOperations letters = new LetterOperations(connections, index, log);
            QueueMonitor monitor = new QueueMonitor(connections, graph, index);
            List<Runnable> stops = new ArrayList<>(List.of(letters::close, monitor::close));
            BackgroundLook<List<DriftRow>> drift = management == null ? null : DriftRow.watch(contract, management);
            if (drift != null) {
                stops.add(drift::close);
            }
            ApiRoutes routes = new ApiRoutes(readOnly);
            new ContractEndpoints(contract.name(), graph, new MessageCatalogue(topology), monitor, drift)
                    .addTo(routes, new TestMessageSender(connections, contract, masking, log));
            new LetterEndpoints(index, letters, new LetterInspector(topology, schemas), schemas, monitor).addTo(routes);
            if (database != null) {
                DatabaseMonitor tables = new DatabaseMonitor(database, masking);
                DatabaseEndpoints.addTo(routes, tables);
                stops.add(tables::close);
            }
            if (deployed != null) {
                BackgroundLook<ServicesView> services = ServicesView.watch(topology, deployed);
                ContractEndpoints.addServices(routes, services);
                stops.add(services::close);
            }
            return ConsoleServer.start(address, port, hostNames, routes).map(server -> {
                monitor.start();
                return new WebConsole(server, stops);
            });
        }

        private static Result<WebConsole, ContractError> refuse(String what, String why) {
            return Result.err(ContractError.of(List.of(Problem.of(what, why))));
        }
    }
}
