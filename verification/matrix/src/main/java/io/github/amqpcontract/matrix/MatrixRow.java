package io.github.amqpcontract.matrix;

import java.util.List;
import java.util.stream.Stream;

/**
 * One service, built in one way.
 *
 * @param sources the folders of {@code services/} that make up the project
 * @param options further arguments for the build
 * @param launch the arguments that make {@code java} run the service
 * @param versions what the build must resolve, each as {@code library=version}, so that no row passes on versions
 *     other than those it is meant to try
 * @param refusal the words with which the service must refuse to start, or none if it must work
 */
record MatrixRow(
        String name,
        BuildTool tool,
        List<String> sources,
        List<String> options,
        List<String> launch,
        List<String> versions,
        List<String> refusal) {

    MatrixRow with(String... options) {
        return new MatrixRow(name, tool, sources, joined(this.options, options), launch, versions, refusal);
    }

    MatrixRow resolving(String... versions) {
        return new MatrixRow(name, tool, sources, options, launch, joined(this.versions, versions), refusal);
    }

    MatrixRow refusedWith(String... words) {
        return new MatrixRow(name, tool, sources, options, launch, versions, List.of(words));
    }

    private static List<String> joined(List<String> first, String... rest) {
        return Stream.concat(first.stream(), Stream.of(rest)).toList();
    }
}
