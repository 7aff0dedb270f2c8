<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.sassafras</groupId>
    <artifactId>sassafras-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>sassafras-tests</artifactId>
  <description>Tests of the whole product, and the generator of random programs</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <kernels.input>${project.build.testOutputDirectory}</kernels.input>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.sassafras</groupId>
      <artifactId>sassafras-runtime</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.sassafras</groupId>
      <artifactId>sassafras-rootbeer</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <!-- Later releases cannot write the class files of Java 1.3. -->
      <groupId>org.eclipse.jdt</groupId>
      <artifactId>ecj</artifactId>
      <version>3.36.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
