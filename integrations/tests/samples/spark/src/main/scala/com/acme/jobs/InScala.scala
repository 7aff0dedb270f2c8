package com.acme.jobs

import dev.sassafras.spark.{GpuDataset, GpuRDD}
import org.apache.spark.sql.{Encoders, SparkSession}
import scala.reflect.classTag

final case class Point(x: Double, y: Double) {
  def length: Double = math.sqrt(x * x + y * y)
}

object InScala {
  def run(session: SparkSession): Unit = {
    val points = session.sparkContext.parallelize(0 until 200, 2).map(i => Point(i, i % 7))
    val lengths = points.map(_.length).collect().toList
    Report.check("Scala maps an RDD", lengths, () => GpuRDD.of(points).map(_.length, classTag[Double]).collect().toList)

    val weights = session.sparkContext.broadcast(Array(2.0, 3.0))
    Report.check(
      "Scala maps with a broadcast",
      points.map(p => p.x * weights.value(0) + p.y * weights.value(1)).collect().toList,
      () =>
        GpuRDD.of(points)
          .mapWith[Array[Double], Double](weights, w => p => p.x * w(0) + p.y * w(1), classTag[Double])
          .collect().toList)

    Report.check("Scala reduces", lengths.max, () => GpuRDD.of(points).reduce[Double](0.0, _.length, _ max _))

    val dataset = session.createDataset(points)(Encoders.product[Point])
    Report.check(
      "Scala maps a Dataset of case classes",
      points.map(p => Point(p.y, p.x)).collect().toList,
      () => GpuDataset.of(dataset).map(p => Point(p.y, p.x), Encoders.product[Point]).collect().toList)
  }
}
