package com.acme.jobs;

import java.util.concurrent.Callable;
import org.apache.spark.SparkException;

/** Prints a line for each check: its name, what is expected and what came, between tabs. */
public final class Report {
    public static void check(String name, Object expected, Callable<?> job) {
        Object actual;
        try {
            actual = job.call();
        } catch (Exception e) {
            e.printStackTrace();
            actual = e;
        }
        System.out.println(("check\t" + name + "\t" + expected + "\t" + actual).replace('\n', ' '));
    }

    /** The exception that failed a job's last task. */
    static Throwable failure(Callable<?> job) throws Exception {
        try {
            throw new IllegalStateException("the job gave " + job.call());
        } catch (SparkException e) {
            return e.getCause();
        }
    }
}
