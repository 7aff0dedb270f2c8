/**
 * Map and reduce over Spark's RDDs and Datasets, with functions that run on the executors' GPUs. Start with {@link
 * dev.sassafras.spark.GpuRDD} or {@link dev.sassafras.spark.GpuDataset}.
 */
package dev.sassafras.spark;
