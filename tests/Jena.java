import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.concurrent.Executors;
import org.apache.jena.query.*;
import org.apache.jena.riot.Lang;
import org.apache.jena.riot.RDFDataMgr;
import org.apache.jena.sparql.core.DatasetDescription;
import org.apache.jena.sparql.core.DynamicDatasets;
import org.apache.jena.system.Txn;
import org.apache.jena.tdb2.TDB2Factory;
import org.apache.jena.update.UpdateAction;

/** Jena's engine and TDB2 behind the SPARQL Protocol, since Debian has no Fuseki. Takes a port. */
public class Jena {
    static final Dataset DATA = TDB2Factory.createDataset();

    public static void main(String[] arguments) throws IOException {
        System.setProperty("sun.net.httpserver.nodelay", "true");
        var server = HttpServer.create(new InetSocketAddress("127.0.0.1", Integer.parseInt(arguments[0])), 50);
        server.createContext("/sparql", Jena::serve);
        server.setExecutor(Executors.newCachedThreadPool());
        server.start();
    }

    static void serve(HttpExchange exchange) throws IOException {
        var body = new ByteArrayOutputStream();
        var type = "text/plain";
        var status = 200;
        try {
            var form = form(exchange);
            if (form.containsKey("update")) {
                Txn.executeWrite(DATA, () -> UpdateAction.parseExecute(form.get("update").get(0), DATA));
            } else {
                type = Txn.calculateRead(DATA, () -> query(form, body));
            }
        } catch (RuntimeException | StackOverflowError error) {
            status = error instanceof QueryException ? 400 : 500;
            body.reset();
            body.writeBytes(error.toString().getBytes(StandardCharsets.UTF_8));
        }
        exchange.getResponseHeaders().set("Content-Type", type);
        exchange.sendResponseHeaders(status, body.size() == 0 ? -1 : body.size());
        body.writeTo(exchange.getResponseBody());
        exchange.close();
    }

    static String query(Map<String, List<String>> form, ByteArrayOutputStream body) {
        var query = QueryFactory.create(form.get("query").get(0));
        var chosen = DatasetDescription.create(
            form.getOrDefault("default-graph-uri", List.of()), form.getOrDefault("named-graph-uri", List.of()));
        var data = chosen.isEmpty() ? DATA : DynamicDatasets.dynamicDataset(chosen, DATA, false);
        try (var run = QueryExecutionFactory.create(query, data)) {
            if (query.isSelectType()) ResultSetFormatter.outputAsJSON(body, run.execSelect());
            else if (query.isAskType()) ResultSetFormatter.outputAsJSON(body, run.execAsk());
            else {
                RDFDataMgr.write(body, query.isConstructType() ? run.execConstruct() : run.execDescribe(), Lang.NT);
                return "application/n-triples";
            }
        }
        return "application/sparql-results+json";
    }

    static Map<String, List<String>> form(HttpExchange exchange) throws IOException {
        var posted = new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8);
        var form = new HashMap<String, List<String>>();
        for (var pair : (posted.isEmpty() ? exchange.getRequestURI().getRawQuery() : posted).split("&")) {
            var parts = pair.split("=", 2);
            form.computeIfAbsent(parts[0], name -> new ArrayList<>())
                .add(URLDecoder.decode(parts[1], StandardCharsets.UTF_8));
        }
        return form;
    }
}
