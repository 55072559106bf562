<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.github.amqpcontract</groupId>
    <artifactId>contract-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>contract-processor</artifactId>
  <name>contract-processor</name>
  <description>Fails the compile if a @Handles class lacks a handler, or has one of the wrong type.</description>

  <properties>
    <!-- The compiler would look for this very processor, which the service file names. -->
    <maven.compiler.proc>none</maven.compiler.proc>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.github.amqpcontract</groupId>
      <artifactId>contract-worker</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <profiles>
    <!-- Error Prone is on a processor path of its own, and needs processing to be on. -->
    <profile>
      <id>lint</id>
      <properties>
        <maven.compiler.proc>full</maven.compiler.proc>
      </properties>
    </profile>
  </profiles>
</project>
