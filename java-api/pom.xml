<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.sassafras</groupId>
    <artifactId>sassafras-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>sassafras-runtime</artifactId>
  <description>The API, and what runs kernels that were compiled ahead of time</description>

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
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifestEntries>
              <Automatic-Module-Name>dev.sassafras</Automatic-Module-Name>
              <Implementation-Version>${project.version}</Implementation-Version>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
