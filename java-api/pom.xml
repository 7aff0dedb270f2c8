<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.sassafras</groupId>
    <artifactId>sassafras-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>sassafras-runtime</artifactId>
  <name>Sassafras runtime</name>
  <description>The API, and what runs kernels that were compiled ahead of time</description>

  <properties>
    <module.name>dev.sassafras</module.name>
  </properties>

  <build>
    <resources>
      <resource>
        <directory>${cargo.output}</directory>
        <targetPath>dev/sassafras/native/linux-x86_64</targetPath>
        <includes>
          <include>libsassafras.so</include>
        </includes>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <!-- `make` generates these from the Rust sources. -->
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>build-helper-maven-plugin</artifactId>
        <version>3.6.1</version>
        <executions>
          <execution>
            <goals>
              <goal>add-source</goal>
            </goals>
            <configuration>
              <sources>
                <source>../build/generated/java-api</source>
              </sources>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
