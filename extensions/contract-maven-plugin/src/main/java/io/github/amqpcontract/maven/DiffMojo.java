package io.github.amqpcontract.maven;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.tools.Baseline;
import io.github.amqpcontract.tools.Change;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;

/** Fails the build if the contract would break a rolling deploy from the released one. */
@Mojo(
        name = "diff",
        defaultPhase = LifecyclePhase.PROCESS_CLASSES,
        requiresDependencyResolution = ResolutionScope.COMPILE,
        threadSafe = true)
@SuppressWarnings("NullAway.Init") // Maven sets the parameters
public final class DiffMojo extends ContractMojo {
    /** The document that was exported from the released contract. */
    @Parameter(property = "contract.baseline", defaultValue = "${project.basedir}/asyncapi.json")
    private File baseline;

    /** Whether a warning fails the build too. */
    @Parameter(property = "contract.strict", defaultValue = "false")
    private boolean strict;

    @Override
    void run(Contract contract) throws MojoFailureException, MojoExecutionException {
        List<String> failures = new ArrayList<>();
        for (Change change :
                checked(require(Baseline.read(baseline.toPath()), "").diff(contract))) {
            if (strict || change.isBreaking()) {
                failures.add(change.toString());
            } else {
                getLog().warn(change.toString());
            }
        }
        if (!failures.isEmpty()) {
            throw new MojoFailureException(
                    "The contract is not compatible with " + baseline + ":\n" + String.join("\n", failures));
        }
        getLog().info(contract.name() + " is compatible with " + baseline + ".");
    }
}
