package io.github.amqpcontract.maven;

import io.github.amqpcontract.tools.GeneratedContract;
import java.io.File;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;

/** Writes a contract class from an AsyncAPI document, and adds it to the sources that are compiled. */
@Mojo(name = "generate", defaultPhase = LifecyclePhase.GENERATE_SOURCES, threadSafe = true)
@SuppressWarnings("NullAway.Init") // Maven sets the parameters
public final class GenerateMojo extends AbstractMojo {
    /** The class to write, with its package. The other goals take the same value. */
    @Parameter(property = "contract.class", required = true)
    private String contract;

    /** The AsyncAPI document, as JSON or YAML. */
    @Parameter(property = "contract.document", required = true)
    private File document;

    /** The source folder to write to. */
    @Parameter(property = "contract.sources", defaultValue = "${project.build.directory}/generated-sources/contract")
    private File sources;

    /** Someone else declares the document's queues and exchanges. */
    @Parameter(property = "contract.existing", defaultValue = "false")
    private boolean existing;

    /** Leaves out what a contract cannot express, with a note, instead of failing. */
    @Parameter(property = "contract.partial", defaultValue = "false")
    private boolean partial;

    @Parameter(defaultValue = "${project}", readonly = true, required = true)
    private MavenProject project;

    @Override
    public void execute() throws MojoExecutionException, MojoFailureException {
        String name = contract.strip().split("#", 2)[0];
        int dot = name.lastIndexOf('.');
        GeneratedContract generated = ContractMojo.require(
                GeneratedContract.from(document.toPath(), name.substring(0, Math.max(dot, 0)), name.substring(dot + 1))
                        .existing(existing)
                        .partial(partial)
                        .generate(),
                "No contract can be generated from " + document + ":\n");
        generated.notes().forEach(note -> getLog().warn(note.toString()));
        getLog().info("Wrote " + ContractMojo.require(generated.writeTo(sources.toPath()), ""));
        project.addCompileSourceRoot(sources.getPath());
    }
}
