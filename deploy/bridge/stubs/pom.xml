<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>landfall</groupId>
    <artifactId>landfall-bridge</artifactId>
    <version>1.0.0</version>
  </parent>

  <!--
    A member declared here must match the real one in name, descriptor and kind of owner (class or interface).
    A class has only as much body as the tests need, and an enum only the constants that they use.
  -->
  <artifactId>landfall-stubs</artifactId>
  <name>Landfall API stubs</name>
  <description>
    Declarations of the few members of Paper's and other plugins' APIs that the plugin uses, for building and testing
    it with Maven Central alone. They never go into the plugin's jar.
  </description>

  <dependencies>
    <dependency>
      <!-- The real library, in the version that Paper 1.20.6 has. -->
      <groupId>net.kyori</groupId>
      <artifactId>adventure-text-minimessage</artifactId>
      <version>4.17.0</version>
    </dependency>
    <dependency>
      <groupId>org.jetbrains</groupId>
      <artifactId>annotations</artifactId>
      <version>24.1.0</version>
    </dependency>
  </dependencies>
</project>
