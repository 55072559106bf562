package io.github.amqpcontract.maven;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.tools.Baseline;
import java.io.File;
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
public final class DiffMojo extends ComparingMojo {
    /** The document that was exported from the released contract. */
    @Parameter(property = "contract.baseline", defaultValue = "${project.basedir}/asyncapi.json")
    private File baseline;

    /** The documents of further releases that may still run. */
    @Parameter(property = "contract.baselines")
    private List<File> baselines = List.of();

    /** The documents of releases that no longer run, but whose messages may be kept. */
    @Parameter(property = "contract.stored")
    private List<File> stored = List.of();

    @Override
    void run(Contract contract) throws MojoFailureException, MojoExecutionException {
        Baseline all = read(baseline);
        for (File running : baselines) {
            all = all.and(read(running));
        }
        for (File earlier : stored) {
            all = all.and(read(earlier).stored());
        }
        String others = baselines.isEmpty() && stored.isEmpty() ? baseline.toString() : "its earlier releases";
        report(contract, others, checked(all.diff(contract)));
    }

    private static Baseline read(File file) throws MojoFailureException, MojoExecutionException {
        return require(Baseline.read(file.toPath()), "");
    }
}
