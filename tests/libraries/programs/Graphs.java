// Jars: jgrapht-core jheaps
import org.jgrapht.Graph;
import org.jgrapht.alg.connectivity.ConnectivityInspector;
import org.jgrapht.alg.shortestpath.DijkstraShortestPath;
import org.jgrapht.graph.DefaultEdge;
import org.jgrapht.graph.DefaultWeightedEdge;
import org.jgrapht.graph.SimpleGraph;
import org.jgrapht.graph.SimpleWeightedGraph;

/** Shortest paths in the host's graph, and the components of a new one. */
public class Graphs {

    public static void main(String[] args) throws Exception {
        Graph<Integer, DefaultWeightedEdge> roads = new SimpleWeightedGraph<>(DefaultWeightedEdge.class);
        for (int k = 0; k < 20; k++) {
            roads.addVertex(k);
        }
        for (int k = 0; k < 20; k++) {
            roads.setEdgeWeight(roads.addEdge(k, (k + 1) % 20), 1 + k % 3);
            roads.setEdgeWeight(roads.addEdge(k, (k + 7) % 20), 4.5);
        }
        Trial.onDevice(
                "Dijkstra",
                i -> DijkstraShortestPath.findPathBetween(roads, i % 20, i / 20).getWeight());
        Trial.onDevice("components", i -> {
            Graph<Integer, DefaultEdge> graph = new SimpleGraph<>(DefaultEdge.class);
            for (int k = 0; k < 12; k++) {
                graph.addVertex(k);
            }
            for (int k = 0; k < 12; k++) {
                graph.addEdge(k, (k + 1 + i % 11) % 12);
            }
            return new ConnectivityInspector<>(graph).connectedSets().size();
        });
    }
}
