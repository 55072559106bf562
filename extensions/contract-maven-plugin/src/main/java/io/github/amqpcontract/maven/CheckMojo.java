package io.github.amqpcontract.maven;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.ContractError;
import java.util.List;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;

/** Fails the build if the contract has a problem, and logs its warnings. */
@Mojo(
        name = "check",
        defaultPhase = LifecyclePhase.PROCESS_CLASSES,
        requiresDependencyResolution = ResolutionScope.COMPILE,
        threadSafe = true)
public final class CheckMojo extends ContractMojo {
    /** Whether a warning fails the build too. */
    @Parameter(property = "contract.strict", defaultValue = "false")
    private boolean strict;

    @Override
    void run(Contract contract) throws MojoFailureException, MojoExecutionException {
        List<ContractError.Problem> warnings = checked(contract.check()).warnings();
        warnings.forEach(warning -> getLog().warn(warning.toString()));
        if (strict && !warnings.isEmpty()) {
            throw new MojoFailureException("The contract has warnings, and strict is set.");
        }
        getLog().info(contract.name() + " has no problems.");
    }
}
