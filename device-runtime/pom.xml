<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.sassafras</groupId>
    <artifactId>sassafras-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>sassafras-device-runtime</artifactId>
  <description>Java code that is linked into kernels. Maven lints and tests it; build.rs embeds it in the compiler</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.sassafras</groupId>
      <artifactId>sassafras-runtime</artifactId>
    </dependency>
  </dependencies>
</project>
