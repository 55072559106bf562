<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.github.amqpcontract</groupId>
    <artifactId>contract-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>contract-bom</artifactId>
  <packaging>pom</packaging>
  <name>contract-bom</name>
  <description>One version for all modules of amqp-contract for Java.</description>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.github.amqpcontract</groupId>
        <artifactId>contract-core</artifactId>
        <version>0.1.0</version>
      </dependency>
      <dependency>
        <groupId>io.github.amqpcontract</groupId>
        <artifactId>contract-client</artifactId>
        <version>0.1.0</version>
      </dependency>
      <dependency>
        <groupId>io.github.amqpcontract</groupId>
        <artifactId>contract-worker</artifactId>
        <version>0.1.0</version>
      </dependency>
      <dependency>
        <groupId>io.github.amqpcontract</groupId>
        <artifactId>contract-testkit</artifactId>
        <version>0.1.0</version>
      </dependency>
      <dependency>
        <groupId>io.github.amqpcontract</groupId>
        <artifactId>contract-otel</artifactId>
        <version>0.1.0</version>
      </dependency>
      <dependency>
        <groupId>io.github.amqpcontract</groupId>
        <artifactId>contract-spring-boot-starter</artifactId>
        <version>0.1.0</version>
      </dependency>
      <dependency>
        <groupId>io.github.amqpcontract</groupId>
        <artifactId>contract-tools</artifactId>
        <version>0.1.0</version>
      </dependency>
      <dependency>
        <groupId>io.github.amqpcontract</groupId>
        <artifactId>contract-dlq</artifactId>
        <version>0.1.0</version>
      </dependency>
      <dependency>
        <groupId>io.github.amqpcontract</groupId>
        <artifactId>contract-maven-plugin</artifactId>
        <version>0.1.0</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <plugins>
      <!-- Publishes this POM without its parent, which would force our third-party versions on those who import it. -->
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>flatten-maven-plugin</artifactId>
        <version>1.7.3</version>
        <configuration>
          <updatePomFile>true</updatePomFile>
          <outputDirectory>${project.build.directory}</outputDirectory>
          <flattenedPomFilename>bom.xml</flattenedPomFilename>
          <flattenMode>ossrh</flattenMode>
          <pomElements>
            <dependencyManagement>keep</dependencyManagement>
            <dependencies>remove</dependencies>
          </pomElements>
        </configuration>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>flatten</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
