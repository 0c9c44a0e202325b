package ewallet.sdk;

import androidx.annotation.Nullable;

/** The options for one payment. */
public final class Wishes {
  /** Offers of more, or of another currency, are passed over. */
  @Nullable public Money limit;
  /** Pay the limit, and no less. */
  public boolean isExact;
  /**
   * A program approves, and not a person. This needs a limit, and the payer stops if an earlier
   * payment to the merchant is unknown.
   */
  public boolean isUnattended;
  /** Hail above 17 kHz. */
  public boolean silent;
  /** How long to listen with no offer to answer. */
  public int patienceMillis = 120_000;
}
