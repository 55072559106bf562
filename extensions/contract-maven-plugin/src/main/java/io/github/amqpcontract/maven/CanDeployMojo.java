package io.github.amqpcontract.maven;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.tools.Fleet;
import java.io.File;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;

/** Fails the build if the service would break one that is deployed, or be broken by it. */
@Mojo(
        name = "can-deploy",
        defaultPhase = LifecyclePhase.PROCESS_CLASSES,
        requiresDependencyResolution = ResolutionScope.COMPILE,
        threadSafe = true)
@SuppressWarnings("NullAway.Init") // Maven sets the parameters
public final class CanDeployMojo extends ComparingMojo {
    /** The folder in which each deploy saves its document. */
    @Parameter(property = "contract.deployed", required = true)
    private File deployed;

    @Override
    void run(Contract contract) throws MojoFailureException, MojoExecutionException {
        Fleet fleet = require(Fleet.read(deployed.toPath()), "");
        report(contract, "the services in " + deployed, checked(fleet.canDeploy(document(contract))));
    }
}
