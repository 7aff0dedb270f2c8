package com.acme.jobs;

import dev.sassafras.spark.*;
import java.io.Serializable;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.*;

/** What the manual's Java snippet takes for granted. */
class ManualInJava {
    record Trade(double size) implements Serializable {}

    record Quote(double delta) implements Serializable {}

    record Pricer(double rate) implements Serializable {
        Quote quote(Trade trade) {
            return new Quote(rate * trade.size);
        }
    }

    record Model(double weight) implements Serializable {
        double score(Double point) {
            return weight * point;
        }
    }

    static void run(JavaRDD<Trade> trades, Pricer pricer, Dataset<Double> points, Broadcast<Model> broadcast) {
        // SNIPPET
    }
}
