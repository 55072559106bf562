package io.github.amqpcontract.cli;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.tools.AsyncApi;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say which service a contract belongs to, and what that service does with it. */
final class ServiceRoleOptions {
    @Option(names = "--service", paramLabel = "NAME", description = "The service that is deployed with this contract.")
    private @Nullable String name;

    @Option(
            names = "--publishes",
            paramLabel = "FIELD",
            split = ",",
            description =
                    "The routes that it publishes or calls; - for none. Default: those in the contract's own fields.")
    private @Nullable List<String> publishes;

    @Option(
            names = "--handles",
            paramLabel = "FIELD",
            split = ",",
            description = "The sources that it handles, by field or queue; - for none. Default: all of the contract's.")
    private @Nullable List<String> handles;

    boolean isGiven() {
        return name != null;
    }

    /** The contract's document, as the record of this service if one is named. */
    AsyncApi document(String contractName, ClassPathOption classPath, Terminal terminal) throws IOException {
        if (name == null) {
            if (publishes != null || handles != null) {
                throw terminal.misuse("--publishes and --handles need --service.");
            }
            return AsyncApi.of(classPath.load(contractName, terminal));
        }
        Contract contract = classPath.loadAsDeployed(contractName, terminal);
        terminal.require(contract.check(), CommandExit.FINDING);
        AsyncApi api = AsyncApi.of(contract).service(name);
        api = publishes == null ? api : api.publishes(named(publishes));
        return handles == null ? api : api.handles(named(handles));
    }

    private static String[] named(List<String> given) {
        return given.stream()
                .map(String::strip)
                .filter(field -> !field.isEmpty() && !field.equals("-"))
                .toArray(String[]::new);
    }
}
