package io.github.amqpcontract.cli;

import io.github.amqpcontract.tools.AsyncApi;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "asyncapi", description = "Prints a contract's AsyncAPI 3.1 document, the same bytes every time.")
final class AsyncApiCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(paramLabel = "CLASS", description = ClassPathOption.CLASS)
    private String name = "";

    @Mixin
    private ClassPathOption classPath = new ClassPathOption();

    @Mixin
    private ServiceRoleOptions service = new ServiceRoleOptions();

    @Option(names = "--json", description = "Print JSON, which is the default.")
    private boolean json;

    @Option(names = "--yaml", description = "Print YAML.")
    private boolean yaml;

    @Option(names = "--title", paramLabel = "TEXT", description = "The document's title. Default: the class's name.")
    private @Nullable String title;

    @Option(names = "--api-version", paramLabel = "TEXT", description = "The version of your API. Default: 1.0.0.")
    private @Nullable String version;

    @Option(names = "--description", paramLabel = "TEXT", description = "What the API is for, in Markdown.")
    private @Nullable String description;

    @Option(
            names = "--server",
            paramLabel = "NAME=URI",
            description = "A broker, such as production=amqps://broker.example.com/shop; may be repeated.")
    private Map<String, String> servers = new TreeMap<>();

    AsyncApiCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        if (json && yaml) {
            throw terminal.misuse("Give --json or --yaml, not both.");
        }
        AsyncApi api = service.document(name, classPath, terminal)
                .title(title)
                .version(version)
                .description(description);
        for (Map.Entry<String, String> server : servers.entrySet()) {
            api = api.server(server.getKey(), server.getValue());
        }
        // With a service, the contract has passed its check already, so what is wrong is an option.
        int codeOfErr = service.isGiven() ? CommandExit.MISUSE : CommandExit.FINDING;
        terminal.out().print(terminal.require(yaml ? api.yaml() : api.json(), codeOfErr));
        return CommandExit.FINE;
    }
}
