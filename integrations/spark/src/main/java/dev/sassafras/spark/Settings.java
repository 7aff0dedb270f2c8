package dev.sassafras.spark;

import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.resource.ResourceInformation;

/** What Spark tells a task. A job's local property wins over the application's configuration. */
final class Settings {
    private static final String DEVICE = "spark.sassafras.device";
    private static final String BATCH_ROWS = "spark.sassafras.batchRows";
    private static final String DEFAULT_BATCH_ROWS = "65536";

    private Settings() {}

    /** Returns null where the choice is left to {@code Device.open()}. */
    static String deviceName(TaskContext task) {
        String name = get(task, DEVICE, null);
        ResourceInformation cards = task.resourcesJMap().get("gpu");
        boolean hasCard = cards != null && cards.addresses().length > 0;
        return hasCard && (name == null || name.equals("gpu")) ? "gpu:" + cards.addresses()[0] : name;
    }

    static int batchRows(TaskContext task) {
        String rows = get(task, BATCH_ROWS, DEFAULT_BATCH_ROWS);
        if (!rows.matches("[1-9][0-9]{0,8}")) {
            throw new IllegalArgumentException(BATCH_ROWS + " must be from 1 to 999999999, but is \"" + rows + "\"");
        }
        return Integer.parseInt(rows);
    }

    private static String get(TaskContext task, String key, String otherwise) {
        String local = task.getLocalProperty(key);
        return local != null ? local : SparkEnv.get().conf().get(key, otherwise);
    }
}
