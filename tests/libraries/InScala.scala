import dev.sassafras.{Device, IndexFunction, IndexKernel}

sealed trait Term
final case class Number(value: Int) extends Term
final case class Sum(left: Term, right: Term) extends Term
case object Unknown extends Term

final class Curve(points: Int) {
  lazy val squares: Array[Int] = Array.tabulate(points)(k => k * k)
  lazy val total: Long = squares.sum
}

object InScala {
  lazy val primes: Vector[Int] = Vector(2, 3, 5, 7)

  def evaluate(term: Term, unknown: Int): Int = term match {
    case Number(value)    => value
    case Sum(left, right) => evaluate(left, unknown) + evaluate(right, unknown)
    case Unknown          => unknown
  }

  def main(args: Array[String]): Unit = {
    val device = Device.open()
    val roots = new Array[Double](6)
    val addRoots: IndexKernel = i => for (k <- 0 to i) roots(i) += math.sqrt(k.toDouble)
    device.forEach(roots.length, addRoots)
    println(roots.mkString(" "))

    val term = Sum(Unknown, Sum(Number(4), Unknown))
    println(device.map(3, (i: Int) => Some(evaluate(term, i)).filter(_ > 4).map(Number(_))))

    val weights = List(3, 1, 4, 1, 5)
    println(device.map(3, (i: Int) => s"total ${weights.map(_ * i).filter(_ % 2 == 1).foldLeft(0)(_ + _)}"))

    val curve = new Curve(5)
    println(device.map(100, (i: Int) => curve.total + primes(i % 4)).hashCode)
    println(device.map(3, (i: Int) => { lazy val local = new Curve(i + 2); local.total }))

    val rates = Map("a" -> 1, "b" -> 2, "c" -> 3, "d" -> 4, "e" -> 5)
    val twice: Int => Int = _ * 2
    val halve: PartialFunction[Int, Int] = { case k if k % 2 == 0 => k / 2 }
    println(device.map(3, (i: Int) => weights.collect(halve).map(twice.andThen(_ + i)).mkString("-")))
    println(device.map(3, (i: Int) => rates.get("bx".take(i))))
    println(device.map(3, (i: Int) => {
      val counts = scala.collection.mutable.Map.empty[Int, Int]
      for (k <- 0 to 5 + i) counts(k % 3) = counts.getOrElse(k % 3, 0) + 1
      counts(0)
    }))
    device.close()
  }
}
