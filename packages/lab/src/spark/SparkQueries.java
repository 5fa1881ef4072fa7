import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.DataStreamReader;
import org.apache.spark.sql.streaming.DataStreamWriter;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.apache.spark.sql.streaming.Trigger;

/**
 * Runs queries on the topics `orders` and `refunds`, one after the other. Takes the brokers, a folder, and the
 * names of the queries, each of which gets a checkpoint of that name in the folder.
 */
public class SparkQueries {
  private static final String ON_PURPOSE = "This batch fails on purpose";

  private final SparkSession spark;
  private final String brokers;
  private final String checkpoint;

  SparkQueries(SparkSession spark, String brokers, String checkpoint) {
    this.spark = spark;
    this.brokers = brokers;
    this.checkpoint = checkpoint;
  }

  public static void main(String[] arguments) {
    try {
      SparkSession spark = SparkSession.builder()
          .master("local[4]")
          .config("spark.ui.enabled", false)
          .config("spark.driver.host", "127.0.0.1")
          .config("spark.driver.bindAddress", "127.0.0.1")
          .config("spark.sql.shuffle.partitions", 1)
          .getOrCreate();
      spark.sparkContext().setLogLevel("ERROR");
      for (int index = 2; index < arguments.length; index++) {
        String name = arguments[index];
        new SparkQueries(spark.newSession(), arguments[0], arguments[1] + "/" + name).run(name);
      }
    } catch (Exception error) {
      error.printStackTrace();
      System.exit(1);
    }
    System.exit(0);
  }

  void run(String name) throws Exception {
    switch (name) {
      case "live" -> writer(values(kafka("orders"))).format("noop").start().awaitTermination();
      case "available-now" -> {
        spark.conf().set("spark.sql.streaming.minBatchesToRetain", 2);
        Dataset<Row> counts = values(kafka("orders").option("maxOffsetsPerTrigger", 40)).groupBy("value").count();
        writer(counts).outputMode("update").format("noop").trigger(Trigger.AvailableNow()).start().awaitTermination();
      }
      case "planned" -> failAt(1, values(kafka("orders").option("maxOffsetsPerTrigger", 40)));
      case "never-committed" -> failAt(0, mixed());
      case "mixed" -> failAt(1, mixed());
      case "no-kafka" -> failAt(1, rate());
      case "async" -> {
        StreamingQuery query = writer(values(kafka("orders").option("maxOffsetsPerTrigger", 40)))
            .format("noop")
            .option("asyncProgressTrackingEnabled", true)
            .option("asyncProgressTrackingCheckpointIntervalMs", 3_600_000)
            .start();
        query.processAllAvailable();
        query.stop();
      }
      case "continuous" -> {
        StreamingQuery query = writer(values(kafka("refunds"))).format("noop").trigger(Trigger.Continuous(500)).start();
        while (query.isActive() && !Files.exists(Path.of(checkpoint, "commits", "10"))) Thread.sleep(100);
        query.stop();
      }
      case "named-sources" -> {
        spark.conf().set("spark.sql.streaming.offsetLog.formatVersion", 2);
        spark.conf().set("spark.sql.streaming.stateStore.checkpointFormatVersion", 2);
        spark.conf().set("spark.sql.streaming.queryEvolution.enableSourceEvolution", true);
        Dataset<Row> orders = values(named(kafka("orders").option("maxOffsetsPerTrigger", 40), "shop"));
        failAt(1, orders);
        failAt(2, orders.union(values(named(kafka("refunds"), "added_later"))));
      }
      default -> throw new IllegalArgumentException("There is no query " + name);
    }
  }

  /** Two other kinds of source, of which one never has data, and `orders` twice. */
  Dataset<Row> mixed() throws Exception {
    String empty = Files.createTempDirectory(Path.of("."), "empty").toAbsolutePath().toString();
    return rate()
        .union(values(kafka("orders,refunds").option("startingOffsets",
            "{\"orders\":{\"0\":7,\"1\":-1},\"refunds\":{\"0\":-2}}")))
        .union(spark.readStream().text(empty))
        .union(values(kafka("orders").option("maxOffsetsPerTrigger", 40)));
  }

  DataStreamReader kafka(String topics) {
    return spark.readStream()
        .format("kafka")
        .option("kafka.bootstrap.servers", brokers)
        .option("subscribe", topics)
        .option("startingOffsets", "earliest");
  }

  Dataset<Row> rate() {
    return values(spark.readStream().format("rate-micro-batch").option("rowsPerBatch", 1));
  }

  /** By reflection, as this also compiles against Spark 3. */
  static DataStreamReader named(DataStreamReader reader, String name) throws Exception {
    return (DataStreamReader) reader.getClass().getMethod("name", String.class).invoke(reader, name);
  }

  static Dataset<Row> values(DataStreamReader reader) {
    return reader.load().selectExpr("CAST(value AS STRING) AS value");
  }

  DataStreamWriter<Row> writer(Dataset<Row> rows) {
    return rows.writeStream().option("checkpointLocation", checkpoint);
  }

  /** Leaves that batch planned and not committed. */
  void failAt(long failing, Dataset<Row> rows) throws Exception {
    VoidFunction2<Dataset<Row>, Long> sink = (batch, id) -> {
      if (id == failing) throw new IllegalStateException(ON_PURPOSE);
      batch.count();
    };
    try {
      writer(rows).foreachBatch(sink).start().awaitTermination();
    } catch (StreamingQueryException error) {
      if (!error.toString().contains(ON_PURPOSE)) throw error;
    }
  }
}
