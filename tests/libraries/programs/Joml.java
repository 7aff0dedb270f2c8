// Jars: joml
import org.joml.Matrix4f;
import org.joml.Quaternionf;
import org.joml.Vector3f;

/** Transforms of points. */
public class Joml {

    public static void main(String[] args) throws Exception {
        Matrix4f camera = new Matrix4f().perspective(1, 1.5f, 0.1f, 100).lookAt(0, 2, 9, 0, 0, 0, 0, 1, 0);
        Trial.onDevice("transforms", i -> {
            Quaternionf turn = new Quaternionf(i, 1, 2, 30).normalize();
            Matrix4f model = new Matrix4f().translate(i, 0, 1).rotate(turn).scale(2);
            return new Matrix4f(camera).mul(model).invert().transformProject(new Vector3f(1, i, 3).cross(0, 1, 0));
        });
    }
}
