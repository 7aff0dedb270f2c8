<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.sassafras</groupId>
    <artifactId>sassafras-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>sassafras</artifactId>
  <name>Sassafras compiler</name>
  <description>The compiler. With it on the class path, kernels are also compiled at their first launch</description>

  <properties>
    <module.name>dev.sassafras.compiler</module.name>
    <cargo.output>${project.basedir}/../../target/${cargo.folder}</cargo.output>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.sassafras</groupId>
      <artifactId>sassafras-runtime</artifactId>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>${cargo.output}</directory>
        <targetPath>dev/sassafras/native/linux-x86_64</targetPath>
        <includes>
          <include>sassafras</include>
        </includes>
      </resource>
    </resources>
  </build>

  <profiles>
    <profile>
      <!-- The compiler has no Java. Maven Central takes a note in place of its sources and its Javadoc. -->
      <id>publish</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-jar-plugin</artifactId>
            <executions>
              <execution>
                <id>sources</id>
                <goals>
                  <goal>jar</goal>
                </goals>
                <configuration>
                  <classifier>sources</classifier>
                  <classesDirectory>src/note</classesDirectory>
                </configuration>
              </execution>
              <execution>
                <id>javadoc</id>
                <goals>
                  <goal>jar</goal>
                </goals>
                <configuration>
                  <classifier>javadoc</classifier>
                  <classesDirectory>src/note</classesDirectory>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
