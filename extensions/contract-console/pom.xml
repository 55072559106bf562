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

  <artifactId>contract-console</artifactId>
  <name>contract-console</name>
  <description>A web console for a contract: its queues, its messages and its dead letters.</description>

  <properties>
    <!-- package.json has the same version, for its types. -->
    <preact.version>10.28.0</preact.version>
    <dagre.version>0.8.4</dagre.version>
    <webjars>${project.build.directory}/webjars</webjars>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.github.amqpcontract</groupId>
      <artifactId>contract-dlq</artifactId>
      <version>0.1.0</version>
    </dependency>
    <dependency>
      <groupId>io.github.amqpcontract</groupId>
      <artifactId>contract-tools</artifactId>
      <version>0.1.0</version>
    </dependency>
    <dependency>
      <groupId>org.eclipse.jetty</groupId>
      <artifactId>jetty-server</artifactId>
      <version>12.1.15</version>
    </dependency>
    <dependency>
      <groupId>com.github.curious-odd-man</groupId>
      <artifactId>rgxgen</artifactId>
      <version>3.1</version>
    </dependency>
    <dependency>
      <groupId>io.github.amqpcontract</groupId>
      <artifactId>contract-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <!-- The page's libraries are taken out of their WebJars, with their licences, and packed beside the page. -->
    <resources>
      <resource>
        <directory>src/main/resources</directory>
      </resource>
      <resource>
        <directory>${webjars}/META-INF/resources/webjars/preact/${preact.version}</directory>
        <targetPath>io/github/amqpcontract/console/page/lib/preact</targetPath>
      </resource>
      <resource>
        <directory>${webjars}/META-INF/resources/webjars/dagre/${dagre.version}</directory>
        <targetPath>io/github/amqpcontract/console/page/lib/dagre</targetPath>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>unpack-webjars</id>
            <phase>generate-resources</phase>
            <goals>
              <goal>unpack</goal>
            </goals>
            <configuration>
              <outputDirectory>${webjars}</outputDirectory>
              <artifactItems>
                <artifactItem>
                  <groupId>org.webjars.npm</groupId>
                  <artifactId>preact</artifactId>
                  <version>${preact.version}</version>
                  <includes>**/${preact.version}/LICENSE,**/preact.module.js,**/hooks.module.js</includes>
                </artifactItem>
                <artifactItem>
                  <groupId>org.webjars.npm</groupId>
                  <artifactId>dagre</artifactId>
                  <version>${dagre.version}</version>
                  <includes>**/${dagre.version}/LICENSE,**/dagre.min.js</includes>
                </artifactItem>
              </artifactItems>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
