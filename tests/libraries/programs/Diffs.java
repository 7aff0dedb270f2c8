// Jars: java-diff-utils
import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import java.util.List;

/** Compares lists of lines. */
public class Diffs {

    public static void main(String[] args) throws Exception {
        List<String> before = List.of("a", "b1", "c", "d2");
        Trial.onDevice(
                "unified",
                i -> UnifiedDiffUtils.generateUnifiedDiff(
                        "old", "new", before, DiffUtils.diff(before, List.of("a", "b" + i % 3, "d" + i % 4, "e")), 1));
    }
}
