package io.github.amqpcontract.maven;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.tools.AsyncApi;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;
import org.jspecify.annotations.Nullable;

/** Writes the contract's AsyncAPI document. */
@Mojo(
        name = "asyncapi",
        defaultPhase = LifecyclePhase.PROCESS_CLASSES,
        requiresDependencyResolution = ResolutionScope.COMPILE,
        threadSafe = true)
@SuppressWarnings("NullAway.Init") // Maven sets the parameters
public final class AsyncApiMojo extends ContractMojo {
    /** The file to write: YAML if it ends in {@code .yaml} or {@code .yml}, and otherwise JSON. */
    @Parameter(property = "contract.output", defaultValue = "${project.build.directory}/asyncapi.json")
    private File output;

    /** The document's title. By default, the contract's name. */
    @Parameter(property = "contract.title")
    private @Nullable String title;

    /** The version in the document. */
    @Parameter(property = "contract.apiVersion", defaultValue = "${project.version}")
    private @Nullable String apiVersion;

    /** What the API is for, in Markdown. */
    @Parameter(property = "contract.description")
    private @Nullable String description;

    /** The brokers: an element for each, whose name is the server's and whose text is its AMQP URI. */
    @Parameter
    private Map<String, String> servers = Map.of();

    @Override
    void run(Contract contract) throws MojoFailureException, MojoExecutionException, IOException {
        AsyncApi api = document(contract).title(title).version(apiVersion).description(description);
        for (Map.Entry<String, String> server : servers.entrySet()) {
            api = api.server(server.getKey(), server.getValue());
        }
        String text = checked(output.getName().matches("(?i).*\\.ya?ml") ? api.yaml() : api.json());
        Path file = output.toPath().toAbsolutePath();
        Files.createDirectories(Objects.requireNonNull(file.getParent()));
        Files.writeString(file, text);
        getLog().info("Wrote " + file);
    }
}
