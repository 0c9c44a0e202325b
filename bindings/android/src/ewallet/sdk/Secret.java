package ewallet.sdk;

import java.nio.ByteBuffer;

/** Memory that is wiped when it is closed, or at the latest when it is collected. */
public abstract class Secret implements AutoCloseable {
  private final ByteBuffer memory;
  private boolean isClosed;

  Secret(int size) {
    memory = Wire.allocate(size);
  }

  /** Hold this object's lock while using the buffer, so that the finalizer cannot wipe it. */
  final ByteBuffer memory() {
    if (isClosed) throw new IllegalStateException(getClass().getSimpleName() + " is closed");
    return memory;
  }

  final synchronized ByteBuffer copy(Scratch scratch) {
    ByteBuffer copy = scratch.allocate(memory().capacity());
    copy.duplicate().put(Wire.view(memory, 0, memory.capacity()));
    return copy;
  }

  @Override
  public synchronized void close() {
    isClosed = true;
    Native.wipe(memory);
  }

  // Cleaner needs Android 13.
  @Override
  @SuppressWarnings({"deprecation", "removal"})
  protected final void finalize() {
    close();
  }
}
