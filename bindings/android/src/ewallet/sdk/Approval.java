package ewallet.sdk;

import androidx.annotation.Nullable;
import java.util.Objects;

/** The card or token to pay with, and the payer's choices. */
public final class Approval {
  /** The tip, or the open amount. */
  @Nullable public Money chosen;
  /** Whether the bank may approve part of the amount instead of declining. */
  public boolean welcomesPartial;
  /** How the owner was authenticated. A token's cryptogram includes this. */
  public Verification verification = Verification.NONE;
  /** The ISO 3166 number of where the wallet is, or 0. */
  public int country;
  /** The key store's encryption of {@link Token#sessionBlocks}. The payer wipes it after use. */
  @Nullable public byte[] sessionKey;

  @Nullable final Card card;
  @Nullable final Token token;

  public Approval(Card card) {
    this.card = Objects.requireNonNull(card, "card");
    token = null;
  }

  public Approval(Token token) {
    this.token = Objects.requireNonNull(token, "token");
    card = null;
  }
}
