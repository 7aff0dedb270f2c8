// Jars: json
import org.json.JSONArray;
import org.json.JSONObject;

/** Reads and writes JSON. */
public class OrgJson {

    public static void main(String[] args) throws Exception {
        Trial.onDevice("read", i -> {
            JSONObject row = new JSONObject("{\"id\":" + i + ",\"tags\":[\"a\",\"b\"],\"price\":" + i + ".25}");
            return row.getJSONArray("tags").getString(i % 2) + row.getInt("id") * row.getDouble("price");
        });
        Trial.onDevice(
                "write",
                i -> new JSONObject()
                        .put("id", i)
                        .put("tags", new JSONArray().put("a\n").put(i / 4.0))
                        .toString());
    }
}
