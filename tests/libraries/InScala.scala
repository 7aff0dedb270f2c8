import dev.sassafras.{Device, IndexFunction, IndexKernel}

sealed trait Term
final case class Number(value: Int) extends Term
final case class Sum(left: Term, right: Term) extends Term
case object Unknown extends Term

object InScala {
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
    val values: IndexFunction[Option[Number]] = i => Some(evaluate(term, i)).filter(_ > 4).map(Number(_))
    println(device.map(3, values))

    val weights = List(3, 1, 4, 1, 5)
    val totals: IndexFunction[String] = i => s"total ${weights.map(_ * i).filter(_ % 2 == 1).foldLeft(0)(_ + _)}"
    println(device.map(3, totals))
    device.close()
  }
}
