@file:JvmName("InKotlin")

import dev.sassafras.Device
import kotlin.math.sqrt

sealed interface Shape
data class Square(val side: Double) : Shape
data class Box(val width: Int, val height: Int, val label: String? = null) : Shape
object Dot : Shape

fun Shape.area(): Double = when (this) {
    is Square -> side * side
    is Box -> width.toDouble() * height + (label?.length ?: 0)
    Dot -> 0.0
}

class Model { lateinit var table: IntArray }

class Curve(private val points: Int) {
    val squares by lazy { IntArray(points) { it * it } }
    val total by lazy(LazyThreadSafetyMode.PUBLICATION) { squares.sum() }
    val label by lazy(LazyThreadSafetyMode.NONE) { "curve of $total" }
}

fun main() {
    Device.open().use { device ->
        val roots = DoubleArray(6)
        device.forEach(roots.size) { i -> for (k in i downTo 0 step 2) roots[i] += sqrt(k.toDouble()) }
        println(roots.toList())

        val shapes = listOf(Square(1.5), Box(2, 3), Box(1, 1, "lid"), Dot)
        println(device.map(shapes) { if (it is Box) it.copy(width = 7) else "area ${it.area()}" })
        println(device.map(4) { n -> (0..n * 5).filter { it % 2 == 1 }.groupBy { it % 3 }.mapValues { it.value.sum() } })
        println(device.map(listOf("a, b", "12")) { text -> text.toIntOrNull() ?: text.split(", ").joinToString("+") })
        println(device.map(2) { n -> runCatching { require(n > 0) { "not $n" } }.exceptionOrNull()?.message })
        println(device.map(listOf("ab", null)) { try { it!!.length } catch (e: NullPointerException) { -1 } })
        println(device.map(listOf(Model())) { runCatching { it.table[0] }.exceptionOrNull()?.message })

        val curve = Curve(5)
        println(device.map(100) { curve.squares[it % 5] + curve.total }.sum() + curve.total)
        println(device.map(3) { n -> val local by lazy { Curve(n).label }; local })
    }
}
