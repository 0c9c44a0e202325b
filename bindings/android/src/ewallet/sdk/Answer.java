package ewallet.sdk;

import androidx.annotation.Nullable;

/** The acquirer's answer, unedited. The library cleans the texts, and masks any card number. */
public final class Answer {
  /** APPROVED, DECLINED or UNKNOWN, or null if no clear answer came. */
  @Nullable public final Status status;
  @Nullable public String responseCode;
  @Nullable public String authorizationCode;
  /** The receipt or the reason. */
  @Nullable public String text;
  /** The amount that the acquirer approved, such as "12.50", if it gave one. */
  @Nullable public String approvedAmount;
  /** Such as ISO 8583's field 37. */
  @Nullable public String acquirerReference;

  public Answer(@Nullable Status status) {
    this.status = status;
  }
}
