<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.sassafras</groupId>
    <artifactId>sassafras-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>sassafras-benchmarks</artifactId>
  <description>Java kernels timed beside their CUDA twins and parallel streams</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.sassafras</groupId>
      <artifactId>sassafras-runtime</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.sassafras</groupId>
      <artifactId>sassafras-examples</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.sassafras</groupId>
      <artifactId>sassafras-rootbeer</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
      <version>${jackson.version}</version>
    </dependency>
    <dependency>
      <groupId>org.locationtech.jts</groupId>
      <artifactId>jts-core</artifactId>
      <version>${jts.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- Some benchmarks launch the examples' kernels. -->
          <additionalClasspathElements combine.children="append">
            <element>${project.basedir}/../examples/target/kernels.jar</element>
          </additionalClasspathElements>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
