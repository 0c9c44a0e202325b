package ewallet.sdk;

import androidx.annotation.Nullable;
import java.util.Objects;

/** What a till is to sell. */
public final class Sale {
  public final Money amount;
  /** Identifies the order, which is paid at most once: 1 to 64 ASCII characters. */
  public final String id;
  public SaleKind kind = SaleKind.PLAIN;
  /** For a sale of the kind TIP, and for no other. */
  @Nullable public Money tipLimit;
  /** The acquirer passes a card's EMV data on to its bank. */
  public boolean takesTokens;
  /** The acquirer may approve less, and the shop can ask for the rest. */
  public boolean takesPartial;
  /** The acquirer takes follow-ups, and you run a {@link Clerk}. A hold needs this. */
  public boolean takesFollowUps;
  /** A person confirms each card. */
  public boolean asksCashier;
  /** Every card is approved with no acquirer, and no money moves. */
  public boolean isTrial;
  /** How long to wait for the acquirer. The default is also the maximum. */
  public int acquirerMillis = Header.MAX_ACQUIRER_MS;
  /** How long the offer is repeated, up to an hour. */
  public int lifetimeSeconds = 90;
  /** Keep the whole exchange above 17 kHz. */
  public boolean silent;
  /** Offer only when a wallet hails. */
  public boolean onHail;

  public Sale(Money amount, String id) {
    this.amount = Objects.requireNonNull(amount, "amount");
    this.id = Objects.requireNonNull(id, "id");
  }
}
