<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>landfall</groupId>
    <artifactId>landfall-bridge</artifactId>
    <version>1.0.0</version>
    <relativePath>../../../deploy/bridge/pom.xml</relativePath>
  </parent>

  <artifactId>landfall-minestom</artifactId>
  <name>Landfall test server</name>
  <description>A small Minestom server on the bridge core, for tests with a real client.</description>

  <properties>
    <maven.compiler.release>25</maven.compiler.release>
    <checkstyle.rules>${project.basedir}/../../../deploy/bridge/checkstyle.xml</checkstyle.rules>
  </properties>

  <dependencies>
    <dependency>
      <groupId>landfall</groupId>
      <artifactId>landfall-core</artifactId>
    </dependency>
    <dependency>
      <!-- The game version must be one that mineflayer speaks, and that of the sample world. -->
      <groupId>net.minestom</groupId>
      <artifactId>minestom</artifactId>
      <version>2026.07.01-26.1.2</version>
    </dependency>
    <dependency>
      <!-- Minestom's version, which is newer than the core's. -->
      <groupId>com.google.code.gson</groupId>
      <artifactId>gson</artifactId>
      <version>2.14.0</version>
    </dependency>
    <dependency>
      <groupId>net.kyori</groupId>
      <artifactId>adventure-text-minimessage</artifactId>
      <version>5.2.0</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-jdk14</artifactId>
      <version>2.0.18</version>
      <scope>runtime</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.8.1</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
