package io.github.amqpcontract.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.tools.Drift;
import io.github.amqpcontract.tools.ManagementApi;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "drift",
        description =
                "Compares a broker's queues, exchanges, bindings and policies with a contract. It changes nothing.")
final class DriftCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(paramLabel = "CLASS", description = ClassPathOption.CLASS)
    private String name = "";

    @Mixin
    private ClassPathOption classPath = new ClassPathOption();

    @Mixin
    private ManagementOption management = new ManagementOption();

    @Mixin
    private BrokerOption broker = new BrokerOption();

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    DriftCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        ManagementApi api = management
                .api(terminal, broker)
                .orElseThrow(() ->
                        terminal.misuse("There is no management API. Set AMQP_MANAGEMENT_URL, or pass --management."));
        Contract contract = classPath.loadAsDeployed(name, terminal);
        terminal.require(contract.check(), CommandExit.FINDING);
        List<Drift> findings = terminal.require(api.drift(contract), CommandExit.MISUSE);
        if (json) {
            ObjectNode result = JsonNodeFactory.instance.objectNode().put("ok", findings.isEmpty());
            ArrayNode array = result.putArray("findings");
            findings.forEach(drift -> array.addObject()
                    .put("kind", drift.kind())
                    .put("resource", drift.resource())
                    .put("name", drift.name())
                    .put("description", drift.description())
                    .put("remedy", drift.remedy()));
            terminal.print(result);
        } else {
            for (Drift drift : findings) {
                terminal.print(drift.kind() + "  " + drift);
                terminal.print("    " + drift.remedy());
            }
            terminal.print(contract.name() + ": " + Terminal.count(findings.size(), "finding") + " in " + api);
        }
        return findings.isEmpty() ? CommandExit.FINE : CommandExit.FINDING;
    }
}
