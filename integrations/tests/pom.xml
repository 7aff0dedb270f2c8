<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.sassafras</groupId>
    <artifactId>sassafras-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>sassafras-integration-tests</artifactId>
  <description>Builds and runs the sample projects with Maven, Gradle and Spark</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <cargo.output>${project.basedir}/../../target/${cargo.folder}</cargo.output>
  </properties>

  <!-- These only put the module after those whose jars it tests. -->
  <dependencies>
    <dependency>
      <groupId>dev.sassafras</groupId>
      <artifactId>sassafras-maven-plugin</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.sassafras</groupId>
      <artifactId>dev.sassafras.gradle.plugin</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.sassafras</groupId>
      <artifactId>sassafras-spark</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <sassafras.test.localRepository>${settings.localRepository}</sassafras.test.localRepository>
            <sassafras.test.spark>${spark.version}</sassafras.test.spark>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
