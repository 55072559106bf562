package io.github.amqpcontract.matrix;

import static io.github.amqpcontract.matrix.BuildTool.GRADLE;
import static io.github.amqpcontract.matrix.BuildTool.MAVEN;

import java.util.List;

/** The rows. What an option does is in the build file of the row's service. */
final class MatrixRows {
    static final MatrixRow OLDEST = plain("oldest")
            .with("-Poldest,testkit", "-Djunit.version=5.10.0")
            .resolving("amqp-client=5.21", "jackson=2.17", "validator=8.0", "slf4j=1.7", "vavr=0.10", "junit=5.10");

    static final MatrixRow NEWEST = plain("newest")
            .with("-Ptestkit", "-Djunit.version=6.1.3")
            .resolving("amqp-client=5.38", "jackson=2.23", "validator=9.2", "slf4j=2.0", "vavr=1.0", "junit=6.1");

    static final MatrixRow OLDEST_BOOT = boot("boot-3.5", "3.5.16");
    static final MatrixRow NEWEST_BOOT = boot("boot-4.2", "4.2.0");

    static final MatrixRow OLDEST_KOTLIN = payloads("kotlin-1.9", "kotlin", "1.9.25", "parcels.KotlinServiceKt");
    static final MatrixRow NEWEST_KOTLIN = payloads("kotlin-2.4", "kotlin", "2.4.21", "parcels.KotlinServiceKt");
    static final MatrixRow LOMBOK = payloads("lombok", "lombok", "1.18.48", "parcels.LombokService");

    static final List<MatrixRow> ALL = List.of(
            OLDEST,
            NEWEST,
            plain("amqp-client-5.27").with("-Dmanaged.amqp-client=5.27.1").resolving("amqp-client=5.27"),
            plain("amqp-client-5.30").with("-Ddeclared.amqp-client=5.30.0").resolving("amqp-client=5.30", "slf4j=1.7"),
            OLDEST_BOOT,
            boot("boot-4.0", "4.0.10").resolving("amqp-client=5.27"),
            boot("boot-4.1", "4.1.3"),
            NEWEST_BOOT,
            boot("boot-with-others", "4.1.1").with("-Pothers").resolving("amqp-client=5.30"),
            gradle("gradle", "plain", "parcels.PlainService"),
            gradle("gradle-boot", "boot", "parcels.BootService")
                    .with(RowRun.BOOT_OPTION + "3.5.16")
                    .resolving("boot=3.5"),
            OLDEST_KOTLIN,
            NEWEST_KOTLIN,
            LOMBOK,
            plain("unsupported-amqp-client")
                    .with("-Dmanaged.amqp-client=5.14.2")
                    .resolving("amqp-client=5.14")
                    .refusedWith("amqp-client", "5.21"),
            plain("unsupported-no-netty")
                    .with("-Pno-netty")
                    .resolving("amqp-client=5.27")
                    .refusedWith("amqp-client", "Netty"),
            plain("unsupported-jackson")
                    .with("-Dmanaged.jackson=2.15.4")
                    .resolving("jackson=2.15")
                    .refusedWith("Jackson 2.17 or later", "2.15.4"),
            plain("unsupported-validator")
                    .with("-Pjavax-validator")
                    .resolving("validator=6.2")
                    .refusedWith("Hibernate Validator 8 or 9"),
            boot("unsupported-boot", "3.4.7").refusedWith("Spring Boot 3.5 or later"));

    private MatrixRows() {}

    private static MatrixRow plain(String name) {
        return row(name, MAVEN, List.of("shared", "plain"), onClassPath("parcels.PlainService"));
    }

    private static MatrixRow boot(String name, String version) {
        return row(name, MAVEN, List.of("shared", "boot"), List.of("-jar", "target/service.jar"))
                .with(RowRun.BOOT_OPTION + version)
                .resolving("boot=" + version);
    }

    /** The plain service, after checks of the message types that a compiler other than plain javac has made. */
    private static MatrixRow payloads(String name, String compiler, String version, String main) {
        return row(name, MAVEN, List.of("shared", "plain", "payloads", compiler), onClassPath(main))
                .with("-D" + compiler + ".version=" + version)
                .resolving(compiler + "=" + version);
    }

    private static MatrixRow gradle(String name, String service, String main) {
        return row(name, GRADLE, List.of("shared", service, "gradle"), onClassPath(main));
    }

    private static List<String> onClassPath(String main) {
        return List.of("--class-path", RowRun.CLASS_PATH, main);
    }

    private static MatrixRow row(String name, BuildTool tool, List<String> sources, List<String> launch) {
        return new MatrixRow(name, tool, sources, List.of(), launch, List.of(), List.of());
    }
}
