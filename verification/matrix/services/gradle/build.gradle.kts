// A user's project. With -Dboot.version it builds the Spring Boot service, and otherwise the plain one.
plugins { java }

val libraryVersion: String = providers.systemProperty("amqp-contract.version").get()
val bootVersion: String? = providers.systemProperty("boot.version").orNull

repositories {
    mavenLocal { content { includeGroup("io.github.amqpcontract") } }
    mavenCentral()
}

dependencies {
    implementation(platform("io.github.amqpcontract:contract-bom:$libraryVersion"))
    annotationProcessor("io.github.amqpcontract:contract-processor:$libraryVersion")
    if (bootVersion == null) {
        implementation("io.github.amqpcontract:contract-worker")
    } else {
        implementation(enforcedPlatform("org.springframework.boot:spring-boot-dependencies:$bootVersion"))
        implementation("io.github.amqpcontract:contract-spring-boot-starter")
        implementation("io.github.amqpcontract:contract-jdbc")
        implementation("org.springframework.boot:spring-boot-starter-data-jpa")
        implementation("org.springframework.boot:spring-boot-starter-actuator")
        runtimeOnly("com.h2database:h2")
    }
}

tasks.compileJava {
    options.encoding = "UTF-8"
    options.compilerArgs.add("-parameters")
}

tasks.register("writeClasspath") {
    val classPath = sourceSets.main.get().runtimeClasspath
    val list = layout.projectDirectory.file("target/runtime.classpath").asFile
    dependsOn(classPath)
    doLast {
        list.parentFile.mkdirs()
        list.writeText(classPath.asPath)
    }
}
