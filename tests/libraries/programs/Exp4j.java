// Jars: exp4j
import net.objecthunter.exp4j.Expression;
import net.objecthunter.exp4j.ExpressionBuilder;

/** Evaluates a formula of the host's, and parses one. */
public class Exp4j {

    public static void main(String[] args) throws Exception {
        Expression formula = new ExpressionBuilder("3 * sqrt(x) - 2 / (x + 1)")
                .variables("x")
                .build();
        Trial.onDevice(
                "copied", i -> new Expression(formula).setVariable("x", i).evaluate());
        Trial.onDevice(
                "parsed",
                i -> new ExpressionBuilder(i + " * abs(x - 7) / 2")
                        .variables("x")
                        .build()
                        .setVariable("x", i)
                        .evaluate());
    }
}
