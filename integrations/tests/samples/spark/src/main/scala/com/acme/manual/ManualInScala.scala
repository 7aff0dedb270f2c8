package com.acme.manual

import dev.sassafras.spark.{GpuDataset, GpuRDD}
import org.apache.spark.rdd.RDD
import org.apache.spark.sql.{Dataset, Encoders}
import scala.reflect.classTag

case class Point(x: Double, y: Double) {
  def length: Double = math.sqrt(x * x + y * y)
}

/** What the manual's Scala snippet takes for granted. */
object ManualInScala {
  def run(points: RDD[Point], dataset: Dataset[Point]): Unit = {
    // SNIPPET
  }
}
