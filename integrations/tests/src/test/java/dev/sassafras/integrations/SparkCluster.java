package dev.sassafras.integrations;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Builds {@code samples/spark}, and runs it on a master and a worker with two executors: all processes on loopback. */
final class SparkCluster {
    private static final String HOST = "127.0.0.1";

    final Sample sample = new Sample("spark", "spark");
    private final List<Process> daemons = new ArrayList<>();

    SparkCluster() throws Exception {
        insertSnippet("java", "src/main/java/com/acme/jobs/ManualInJava.java");
        insertSnippet("scala", "src/main/scala/com/acme/manual/ManualInScala.scala");
        sample.maven("package", "-Dspark.version=" + System.getProperty("sassafras.test.spark"))
                .succeeds();
        Path jars = Files.createDirectory(sample.file("jars"));
        for (String jar : sample.read("target/spark-jars").split(":")) {
            Files.createSymbolicLink(jars.resolve(Path.of(jar).getFileName()), Path.of(jar));
        }
    }

    private void insertSnippet(String language, String file) throws IOException {
        String page = Files.readString(Path.of("../../docs/spark.md"));
        sample.edit(file, "// SNIPPET", page.split("```" + language + "\n")[1].split("```")[0]);
    }

    /**
     * Returns what the driver printed.
     *
     * @param cards the addresses of the GPUs that the worker claims to have, one for each executor
     */
    Sample.Output submit(String mainClass, List<String> cards, String... settings) throws Exception {
        try {
            return run(mainClass, cards, settings);
        } finally {
            stop();
        }
    }

    private Sample.Output run(String mainClass, List<String> cards, String... settings) throws Exception {
        Files.writeString(sample.file("cards.json"), """
                [{"id": {"componentName": "spark.worker", "resourceName": "gpu"}, "addresses": ["%s"]}]
                """.formatted(String.join("\", \"", cards)));
        String port = freePort();
        String master = "spark://" + HOST + ":" + port;
        daemons.add(sample.start(
                "master.log",
                java(),
                "-Dspark.master.rest.enabled=false",
                "org.apache.spark.deploy.master.Master",
                "--host",
                HOST,
                "--port",
                port,
                "--webui-port",
                "0"));
        while (!sample.read("master.log").contains("New state: ALIVE")) {
            if (!daemons.get(0).isAlive()) {
                throw new AssertionError(sample.read("master.log"));
            }
            Thread.sleep(100);
        }
        daemons.add(sample.start(
                "worker.log",
                java(),
                "-Dspark.worker.resource.gpu.amount=" + cards.size(),
                "-Dspark.worker.resourcesFile=cards.json",
                "org.apache.spark.deploy.worker.Worker",
                "--host",
                HOST,
                "--webui-port",
                "0",
                "--cores",
                "" + cards.size(),
                "--memory",
                "4g",
                master));

        List<String> submit = new ArrayList<>(java());
        submit.addAll(List.of("org.apache.spark.deploy.SparkSubmit", "--master", master, "--class", mainClass));
        Stream.of(
                        "spark.executor.cores=1",
                        "spark.cores.max=" + cards.size(),
                        "spark.executor.resource.gpu.amount=1",
                        "spark.task.resource.gpu.amount=1",
                        "spark.scheduler.minRegisteredResourcesRatio=1",
                        "spark.scheduler.maxRegisteredResourcesWaitingTime=300s",
                        "spark.locality.wait=0",
                        "spark.ui.enabled=false",
                        "spark.log.level=WARN",
                        "spark.driver.host=" + HOST)
                .forEach(setting -> submit.addAll(List.of("--conf", setting)));
        Stream.of(settings).forEach(setting -> submit.addAll(List.of("--conf", setting)));
        return sample.run(submit, "target/jobs-all.jar");
    }

    private List<String> java() {
        List<String> command = new ArrayList<>(List.of(
                "env",
                "SPARK_HOME=" + sample.file(""),
                "SPARK_SCALA_VERSION=2.13",
                "SPARK_LOCAL_IP=" + HOST,
                "SPARK_LOCAL_HOSTNAME=" + HOST,
                "SPARK_LOCAL_DIRS=" + sample.file("scratch"),
                "JAVA_HOME=" + Sample.THIS_JDK,
                Sample.THIS_JDK.resolve("bin/java").toString(),
                "-Xmx1g",
                "-cp",
                "jars/*"));
        command.addAll(List.of(Sample.SHORT_RUN.split(" ")));
        Stream.of("java.lang", "java.lang.invoke", "java.nio", "java.util", "java.util.concurrent", "sun.nio.ch")
                .forEach(name -> command.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
        return command;
    }

    private static String freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getByName(HOST))) {
            return Integer.toString(socket.getLocalPort());
        }
    }

    private void stop() throws InterruptedException {
        for (Process daemon : daemons) {
            List<ProcessHandle> executors = daemon.descendants().toList();
            daemon.destroyForcibly().waitFor();
            executors.forEach(ProcessHandle::destroyForcibly);
        }
    }
}
