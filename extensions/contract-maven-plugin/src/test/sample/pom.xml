<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>com.example</groupId>
  <artifactId>orders-contract</artifactId>
  <version>2.4.0</version>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.github.amqpcontract</groupId>
      <artifactId>contract-core</artifactId>
      <version>0.1.0</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.5.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.16.0</version>
      </plugin>
      <plugin>
        <groupId>io.github.amqpcontract</groupId>
        <artifactId>contract-maven-plugin</artifactId>
        <version>0.1.0</version>
        <configuration>
          <contract>com.example.SampleOrders</contract>
          <description>Ships orders.</description>
          <servers>
            <production>amqps://shop:s3cret@broker.example.com/shop</production>
            <staging>amqp://staging.example.com</staging>
          </servers>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>check</goal>
              <goal>asyncapi</goal>
              <goal>diff</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
