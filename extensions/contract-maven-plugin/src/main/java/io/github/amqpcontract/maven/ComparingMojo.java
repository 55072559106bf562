package io.github.amqpcontract.maven;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.tools.AcceptedChanges;
import io.github.amqpcontract.tools.Change;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Parameter;
import org.jspecify.annotations.Nullable;

/** Fails the build on the breaking changes that a comparison finds. */
abstract class ComparingMojo extends ContractMojo {
    /** A file of reviewed findings, one on each line as they are printed. They no longer fail the build. */
    @Parameter(property = "contract.accepted")
    private @Nullable File accepted;

    /** Whether a warning fails the build too. */
    @Parameter(property = "contract.strict", defaultValue = "false")
    private boolean strict;

    /** @param other what the contract was compared with */
    void report(Contract contract, String other, List<Change> found)
            throws MojoFailureException, MojoExecutionException {
        List<String> failures = new ArrayList<>();
        for (Change change : accepted == null
                ? found
                : require(AcceptedChanges.read(accepted.toPath()), "").applyTo(found)) {
            if (change.isAccepted()) {
                getLog().info("Accepted: " + change);
            } else if (strict || change.isBreaking()) {
                failures.add(change.toString());
            } else {
                getLog().warn(change.toString());
            }
        }
        if (!failures.isEmpty()) {
            throw new MojoFailureException(
                    "The contract is not compatible with " + other + ":\n" + String.join("\n", failures));
        }
        getLog().info(contract.name() + " is compatible with " + other + ".");
    }
}
