import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.kafka.server.log.remote.storage.LogSegmentData;
import org.apache.kafka.server.log.remote.storage.RemoteLogSegmentId;
import org.apache.kafka.server.log.remote.storage.RemoteLogSegmentMetadata;
import org.apache.kafka.server.log.remote.storage.RemoteResourceNotFoundException;
import org.apache.kafka.server.log.remote.storage.RemoteStorageException;
import org.apache.kafka.server.log.remote.storage.RemoteStorageManager;

/** A remote tier in the broker's memory, whose segments take as long to open as an object store's. */
public class SlowRemoteStorage implements RemoteStorageManager {
  private record Stored(byte[] log, Map<IndexType, byte[]> indexes) {}

  private final Map<RemoteLogSegmentId, Stored> segments = new ConcurrentHashMap<>();
  private long leastMs;
  private long mostMs;

  @Override
  public void configure(Map<String, ?> settings) {
    leastMs = Long.parseLong(settings.get("read.least.ms").toString());
    mostMs = Long.parseLong(settings.get("read.most.ms").toString());
  }

  @Override
  public Optional<RemoteLogSegmentMetadata.CustomMetadata> copyLogSegmentData(
      RemoteLogSegmentMetadata segment, LogSegmentData data) throws RemoteStorageException {
    try {
      ByteBuffer epochs = data.leaderEpochIndex().duplicate();
      byte[] epochBytes = new byte[epochs.remaining()];
      epochs.get(epochBytes);
      Map<IndexType, byte[]> indexes = new EnumMap<>(IndexType.class);
      indexes.put(IndexType.LEADER_EPOCH, epochBytes);
      indexes.put(IndexType.OFFSET, Files.readAllBytes(data.offsetIndex()));
      indexes.put(IndexType.TIMESTAMP, Files.readAllBytes(data.timeIndex()));
      indexes.put(IndexType.PRODUCER_SNAPSHOT, Files.readAllBytes(data.producerSnapshotIndex()));
      if (data.transactionIndex().isPresent()) {
        indexes.put(IndexType.TRANSACTION, Files.readAllBytes(data.transactionIndex().get()));
      }
      segments.put(segment.remoteLogSegmentId(), new Stored(Files.readAllBytes(data.logSegment()), indexes));
      return Optional.empty();
    } catch (IOException error) {
      throw new RemoteStorageException(error);
    }
  }

  @Override
  public InputStream fetchLogSegment(RemoteLogSegmentMetadata segment, int from) throws RemoteStorageException {
    return fetchLogSegment(segment, from, segment.segmentSizeInBytes() - 1);
  }

  @Override
  public InputStream fetchLogSegment(RemoteLogSegmentMetadata segment, int from, int last)
      throws RemoteStorageException {
    try {
      Thread.sleep(ThreadLocalRandom.current().nextLong(leastMs, mostMs + 1));
    } catch (InterruptedException error) {
      Thread.currentThread().interrupt();
      throw new RemoteStorageException(error);
    }
    return new ByteArrayInputStream(find(segment).log(), from, last - from + 1);
  }

  @Override
  public InputStream fetchIndex(RemoteLogSegmentMetadata segment, IndexType type) throws RemoteStorageException {
    byte[] index = find(segment).indexes().get(type);
    if (index == null) throw new RemoteResourceNotFoundException("The segment has no " + type + " index");
    return new ByteArrayInputStream(index);
  }

  @Override
  public void deleteLogSegmentData(RemoteLogSegmentMetadata segment) {
    segments.remove(segment.remoteLogSegmentId());
  }

  @Override
  public void close() {
    segments.clear();
  }

  private Stored find(RemoteLogSegmentMetadata segment) throws RemoteResourceNotFoundException {
    Stored stored = segments.get(segment.remoteLogSegmentId());
    if (stored == null) throw new RemoteResourceNotFoundException("No segment " + segment.remoteLogSegmentId());
    return stored;
  }
}
