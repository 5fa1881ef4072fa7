import java.util.Properties;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Repartitioned;

/** Passes a topic through a repartition topic. Takes the topic, the step's name, then settings as key=value. */
public class RepartitioningApp {
  public static void main(String[] arguments) {
    Properties settings = new Properties();
    for (int index = 2; index < arguments.length; index++) {
      String[] setting = arguments[index].split("=", 2);
      settings.put(setting[0], setting[1]);
    }
    StreamsBuilder builder = new StreamsBuilder();
    builder.stream(arguments[0], Consumed.with(Serdes.ByteArray(), Serdes.ByteArray()))
        .selectKey((key, value) -> key == null ? Long.toString(System.nanoTime()).getBytes() : key)
        .repartition(Repartitioned.with(Serdes.ByteArray(), Serdes.ByteArray()).withName(arguments[1]))
        .foreach((key, value) -> {});

    KafkaStreams streams = new KafkaStreams(builder.build(), settings);
    streams.setStateListener((state, before) -> System.out.println(state));
    Runtime.getRuntime().addShutdownHook(new Thread(streams::close));
    streams.start();
  }
}
