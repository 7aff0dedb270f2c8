<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" child.project.url.inherit.append.path="false">
  <modelVersion>4.0.0</modelVersion>
  <groupId>dev.sassafras</groupId>
  <artifactId>sassafras-parent</artifactId>
  <version>0.1.0</version>
  <packaging>pom</packaging>
  <name>Sassafras</name>
  <description>Runs ordinary Java on NVIDIA GPUs</description>
  <url>https://sassafras.dev</url>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0.txt</url>
    </license>
  </licenses>

  <developers>
    <developer>
      <name>The Sassafras maintainers</name>
    </developer>
  </developers>

  <scm child.scm.url.inherit.append.path="false">
    <url>https://sassafras.dev</url>
  </scm>

  <modules>
    <module>java-api</module>
    <module>device-runtime</module>
    <module>integrations/rootbeer</module>
    <module>tests</module>
    <module>examples</module>
    <module>benchmarks</module>
    <module>integrations/compiler</module>
    <module>integrations/build-support</module>
    <module>integrations/maven-plugin</module>
    <module>integrations/gradle-plugin</module>
    <module>integrations/gradle-marker</module>
    <module>integrations/spark</module>
    <module>integrations/tests</module>
  </modules>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <project.build.outputTimestamp>2026-01-01T00:00:00Z</project.build.outputTimestamp>
    <junit.version>5.14.5</junit.version>
    <jackson.version>2.21.4</jackson.version>
    <jts.version>1.20.0</jts.version>
    <junit.platform.version>1.14.5</junit.platform.version>
    <spark.version>4.0.5</spark.version>
    <!-- The jar's name on the module path. Each jar that is published sets its own. -->
    <module.name>dev.sassafras.unpublished</module.name>
    <!-- Where Cargo left the compiler and the native library: debug or release. -->
    <cargo.folder>debug</cargo.folder>
    <cargo.output>${project.basedir}/../target/${cargo.folder}</cargo.output>
    <!-- Those are resources, and the other profile's may be newer. -->
    <maven.resources.overwrite>true</maven.resources.overwrite>
    <!-- A module's classes with their kernel images, for the modules that hold kernels. -->
    <kernels.input>${project.build.outputDirectory}</kernels.input>
    <kernels.jar>${project.build.directory}/kernels.jar</kernels.jar>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.sassafras</groupId>
        <artifactId>sassafras-runtime</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>org.apache.spark</groupId>
        <artifactId>spark-sql_2.13</artifactId>
        <version>${spark.version}</version>
        <exclusions>
          <!-- The largest jar by far, and only for state that is stored on disk. -->
          <exclusion>
            <groupId>org.rocksdb</groupId>
            <artifactId>rocksdbjni</artifactId>
          </exclusion>
        </exclusions>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <version>${junit.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.3.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-compiler-plugin</artifactId>
          <version>3.14.1</version>
          <configuration>
            <compilerArgs>
              <arg>-Xlint:all</arg>
              <arg>-Werror</arg>
            </compilerArgs>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <version>3.5.4</version>
          <configuration>
            <useModulePath>false</useModulePath>
            <!-- Hot code would otherwise throw exceptions with no message or trace, which the tests compare. -->
            <argLine>-XX:-OmitStackTraceInFastThrow -XX:MaxRAMPercentage=50</argLine>
            <additionalClasspathElements>
              <element>${kernels.jar}</element>
            </additionalClasspathElements>
            <environmentVariables>
              <!-- Tests' launches are too small for tiles to pay. -->
              <SASSAFRAS_ALWAYS_TILE>1</SASSAFRAS_ALWAYS_TILE>
            </environmentVariables>
            <systemPropertyVariables>
              <sassafras.test.compiler>${cargo.output}/sassafras</sassafras.test.compiler>
              <sassafras.test.version>${project.version}</sassafras.test.version>
            </systemPropertyVariables>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.4.2</version>
          <configuration>
            <archive>
              <manifestEntries>
                <Automatic-Module-Name>${module.name}</Automatic-Module-Name>
                <Implementation-Version>${project.version}</Implementation-Version>
              </manifestEntries>
            </archive>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-deploy-plugin</artifactId>
          <version>3.1.4</version>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.1.4</version>
        </plugin>
        <plugin>
          <artifactId>maven-dependency-plugin</artifactId>
          <version>3.8.1</version>
        </plugin>
        <plugin>
          <groupId>org.codehaus.mojo</groupId>
          <artifactId>exec-maven-plugin</artifactId>
          <version>3.6.2</version>
          <executions>
            <execution>
              <id>compile-kernels</id>
              <phase>process-test-classes</phase>
              <goals>
                <goal>exec</goal>
              </goals>
              <configuration>
                <skip>${skipTests}</skip>
                <executable>${cargo.output}/sassafras</executable>
                <classpathScope>test</classpathScope>
                <environmentVariables>
                  <SASSAFRAS_GPU_SCHEDULES>1</SASSAFRAS_GPU_SCHEDULES>
                </environmentVariables>
                <arguments>
                  <argument>compile</argument>
                  <argument>${kernels.input}</argument>
                  <argument>-o</argument>
                  <argument>${kernels.jar}</argument>
                  <argument>--class-path</argument>
                  <classpath/>
                  <argument>--jdk</argument>
                  <argument>${java.home}</argument>
                </arguments>
              </configuration>
            </execution>
          </executions>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>

  <profiles>
    <profile>
      <!-- What Maven Central wants beside each jar. `make install` and `make packages` use it. -->
      <id>publish</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-source-plugin</artifactId>
            <version>3.3.1</version>
            <configuration>
              <excludeResources>true</excludeResources>
            </configuration>
            <executions>
              <execution>
                <goals>
                  <goal>jar-no-fork</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-javadoc-plugin</artifactId>
            <version>3.12.0</version>
            <configuration>
              <quiet>true</quiet>
              <!-- The class path, since Spark's jars are not valid modules. -->
              <legacyMode>true</legacyMode>
              <additionalJOption>-J-XX:TieredStopAtLevel=1</additionalJOption>
              <doclint>all,-missing</doclint>
              <detectOfflineLinks>false</detectOfflineLinks>
              <excludePackageNames>dev.sassafras.internal:dev.sassafras.internal.*</excludePackageNames>
            </configuration>
            <executions>
              <execution>
                <goals>
                  <goal>jar</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
