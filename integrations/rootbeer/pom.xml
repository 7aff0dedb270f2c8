<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.sassafras</groupId>
    <artifactId>sassafras-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>sassafras-rootbeer</artifactId>
  <name>Sassafras for Rootbeer's programs</name>
  <description>The interface of Rootbeer 1.1 and 1.2, on top of Sassafras</description>

  <properties>
    <module.name>dev.sassafras.rootbeer</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.sassafras</groupId>
      <artifactId>sassafras-runtime</artifactId>
    </dependency>
  </dependencies>
</project>
