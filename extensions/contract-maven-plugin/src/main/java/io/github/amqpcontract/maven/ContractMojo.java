package io.github.amqpcontract.maven;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.tools.AsyncApi;
import io.github.amqpcontract.tools.ContractLoader;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Parameter;
import org.jspecify.annotations.Nullable;

/** Loads the contract from the project's classes and dependencies. */
@SuppressWarnings("NullAway.Init") // Maven sets the parameters
abstract class ContractMojo extends AbstractMojo {
    /** The contract's class by its binary name, or {@code CLASS#FIELD} for a {@code Contract} in a static field. */
    @Parameter(property = "contract.class", required = true)
    private String contract;

    /** Skips the goal. */
    @Parameter(property = "contract.skip", defaultValue = "false")
    private boolean skip;

    @Parameter(defaultValue = "${project.compileClasspathElements}", readonly = true, required = true)
    private List<String> classpath;

    /** For {@code asyncapi} and {@code can-deploy}: the service that is deployed with this contract. */
    @Parameter(property = "contract.service")
    private @Nullable String service;

    /** The fields of the routes that the service publishes or calls, between commas, or {@code -} for none. */
    @Parameter(property = "contract.publishes")
    private @Nullable String publishes;

    /** The fields or queues of the sources that the service handles, between commas, or {@code -} for none. */
    @Parameter(property = "contract.handles")
    private @Nullable String handles;

    /** The contract's document, as the record of the service if one is named. */
    AsyncApi document(Contract loaded) {
        AsyncApi api =
                service == null ? AsyncApi.of(loaded) : AsyncApi.of(loaded).service(service);
        api = publishes == null ? api : api.publishes(names(publishes));
        return handles == null ? api : api.handles(names(handles));
    }

    /** Maven takes an empty value for one that is not set, so none is spelled as a dash. */
    private static String[] names(String list) {
        return list.strip().equals("-") ? new String[0] : list.strip().split("\\s*,\\s*", -1);
    }

    abstract void run(Contract loaded) throws MojoFailureException, MojoExecutionException, IOException;

    @Override
    public final void execute() throws MojoExecutionException, MojoFailureException {
        if (skip) {
            getLog().info("Skipped.");
            return;
        }
        Thread thread = Thread.currentThread();
        ClassLoader before = thread.getContextClassLoader();
        // The plugin's loader is asked first, so that the project's parts are of the classes that the tools know.
        try (URLClassLoader loader = new URLClassLoader(urls(), ContractMojo.class.getClassLoader())) {
            thread.setContextClassLoader(loader);
            run(require(ContractLoader.load(contract, loader), ""));
        } catch (IOException e) {
            throw new MojoExecutionException(e.toString(), e);
        } finally {
            thread.setContextClassLoader(before);
        }
    }

    private URL[] urls() throws IOException {
        List<URL> urls = new ArrayList<>();
        for (String element : classpath) {
            urls.add(Path.of(element).toUri().toURL());
        }
        return urls.toArray(URL[]::new);
    }

    static <T> T checked(Result<T, ContractError> result) throws MojoFailureException, MojoExecutionException {
        return require(result, "The contract has problems:\n");
    }

    /** An Err is the project's to fix; a Defect is ours. */
    static <T> T require(Result<T, ?> result, String heading) throws MojoFailureException, MojoExecutionException {
        if (result instanceof Result.Err<T, ?> err) {
            throw new MojoFailureException(heading + err.error());
        }
        if (result instanceof Result.Defect<T, ?> defect) {
            throw new MojoExecutionException(defect.cause().toString(), defect.cause());
        }
        return result.getOrThrow();
    }
}
