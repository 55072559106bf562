package io.github.amqpcontract.tools;

import com.google.errorprone.annotations.CheckReturnValue;
import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.ContractError.Problem;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.tools.diff.Finding;
import io.github.amqpcontract.tools.document.Manifest.RouteEntry;
import io.github.amqpcontract.tools.fleet.DeployCheck;
import io.github.amqpcontract.tools.fleet.DeployedFolder;
import io.github.amqpcontract.tools.fleet.DeployedService;
import io.github.amqpcontract.tools.fleet.FleetRouting;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/**
 * The services that are deployed, from a folder in which each deploy saves its {@linkplain AsyncApi#service document}.
 * Immutable and thread-safe.
 */
public final class Fleet {
    private final List<DeployedService> deployed;

    private Fleet(List<DeployedService> deployed) {
        this.deployed = deployed;
    }

    /**
     * Reads every file but hidden ones and Markdown. An Err has one line for each that cannot be read, is from another tool, or
     * names no service. Several files may record releases of one service that run side by side.
     */
    @CheckReturnValue
    public static Result<Fleet, String> read(Path folder) {
        return folder == null
                ? Result.err("The folder's path is null.")
                : DeployedFolder.read(folder).map(Fleet::new);
    }

    /**
     * What deploying this {@linkplain AsyncApi#service service} would break or put at risk, the breaking changes first. It is
     * checked against every deployed service, its own earlier release included. An Err means that its contract fails the check,
     * or that it names no service.
     */
    @CheckReturnValue
    public Result<List<Change>, ContractError> canDeploy(AsyncApi service) {
        return Objects.requireNonNullElseGet(service, () -> AsyncApi.of(AsyncApi.orBroken(null)))
                .compared((document, topology) -> document.service()
                        .map(entry -> Result.<List<Finding>, ContractError>ok(
                                DeployCheck.of(new DeployedService(document, entry), topology, deployed)))
                        .orElseGet(() -> Result.err(ContractError.of(
                                List.of(Problem.of("service", "it has no name. Give it one with service()."))))));
    }

    /** A Mermaid flowchart of the services, and of the exchanges and queues between them. */
    public String mermaid() {
        return new FleetFlowchart().draw(deployed);
    }

    /** One for each file, in the order of their names. */
    public List<Service> services() {
        FleetRouting routing = new FleetRouting(deployed);
        return deployed.stream().map(service -> new Service(service, routing)).toList();
    }

    /** One deployed service. Immutable. */
    public static final class Service {
        private final String name;
        private final List<Publication> publishes;
        private final List<String> handles;

        private Service(DeployedService service, FleetRouting routing) {
            this.name = service.name();
            this.publishes = service.writers().stream()
                    .map(writer -> new Publication(
                            writer.route(),
                            routing.of(writer).stream()
                                    .map(FleetRouting.Flow::queue)
                                    .distinct()
                                    .toList()))
                    .toList();
            this.handles = service.readers().stream()
                    .map(DeployedService.Reader::queue)
                    .distinct()
                    .toList();
        }

        public String name() {
            return name;
        }

        public List<Publication> publishes() {
            return publishes;
        }

        /** The names of the queues that it consumes. */
        public List<String> handles() {
            return handles;
        }

        @Override
        public String toString() {
            return name;
        }
    }

    /** A route that a service publishes or calls. Immutable. */
    public static final class Publication {
        private final RouteEntry route;
        private final List<String> queues;

        private Publication(RouteEntry route, List<String> queues) {
            this.route = route;
            this.queues = queues;
        }

        /** The name of its field in the service's contract, or else of its type. */
        public String route() {
            return route.id();
        }

        /** Empty if it goes straight to a queue. */
        public String exchange() {
            return route.exchange();
        }

        /** Its routing key, with {@code *} for each placeholder. */
        public String pattern() {
            return route.pattern();
        }

        /** The queues that it reaches, of those that a deployed service consumes. */
        public List<String> queues() {
            return queues;
        }

        @Override
        public String toString() {
            return route();
        }
    }
}
