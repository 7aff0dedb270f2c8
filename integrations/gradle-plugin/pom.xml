<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.sassafras</groupId>
    <artifactId>sassafras-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>sassafras-gradle-plugin</artifactId>
  <name>Sassafras Gradle plugin</name>
  <description>Compiles a project's kernels</description>

  <properties>
    <module.name>dev.sassafras.gradle</module.name>
    <maven.compiler.proc>none</maven.compiler.proc>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.sassafras</groupId>
      <artifactId>sassafras-build-support</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- The API of the oldest Gradle that is supported. Gradle's makers put none on Maven Central. -->
    <dependency>
      <groupId>dev.gradleplugins</groupId>
      <artifactId>gradle-api</artifactId>
      <version>8.0.2</version>
      <scope>provided</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.codehaus.groovy</groupId>
      <artifactId>groovy</artifactId>
      <version>3.0.13</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
