<?xml version="1.0" encoding="UTF-8"?>
<!-- The jars that the scripts run. Not part of the reactor: scripts/fetch-jars copies them to build/tools. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.sassafras</groupId>
    <artifactId>sassafras-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>sassafras-script-tools</artifactId>
  <packaging>pom</packaging>

  <dependencies>
    <dependency>
      <groupId>com.palantir.javaformat</groupId>
      <artifactId>palantir-java-format</artifactId>
      <version>2.103.0</version>
      <exclusions>
        <!-- It only aligns versions, and holds no code. -->
        <exclusion>
          <groupId>com.palantir.javaformat</groupId>
          <artifactId>palantir-java-format-parent</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-console-standalone</artifactId>
      <version>${junit.platform.version}</version>
    </dependency>
  </dependencies>
</project>
