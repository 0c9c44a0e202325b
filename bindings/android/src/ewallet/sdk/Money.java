package ewallet.sdk;

import androidx.annotation.Nullable;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Objects;

/** An exact amount. */
public final class Money {
  static final int SIZE = 16;

  /** The amount in the minor unit, such as cents. */
  public final long units;
  /** The ISO 4217 number, such as 978 for EUR. */
  public final int currency;
  /** The minor unit's decimal places. */
  public final int exponent;

  /** The library checks it where it is used. */
  public Money(long units, int currency, int exponent) {
    this.units = units;
    this.currency = currency;
    this.exponent = exponent;
  }

  /** Reads an amount as people type it, such as "12,50" and "EUR". Nothing is ever rounded. */
  public static Money parse(String amount, String currency) {
    try (Scratch s = new Scratch()) {
      ByteBuffer money = s.allocate(SIZE);
      Native.check(
          Native.parseMoney(s.string("amount", amount), s.string("currency", currency), money));
      return get(money);
    }
  }

  private static Money get(ByteBuffer struct) {
    return new Money(struct.getLong(), struct.getInt(), struct.getInt());
  }

  ByteBuffer put(ByteBuffer struct) {
    return struct.putLong(units).putInt(currency).putInt(exponent);
  }

  @Nullable
  static Money read(ByteBuffer in) {
    ByteBuffer struct = Wire.bytes(in);
    return struct.hasRemaining() ? get(struct) : null;
  }

  static void write(ByteBuffer out, @Nullable Money money) {
    out.putLong(money == null ? 0 : SIZE);
    if (money != null) money.put(out);
  }

  /** Such as 12.50. */
  public BigDecimal getValue() {
    return BigDecimal.valueOf(units, exponent);
  }

  /** Such as "12.50 EUR". */
  @Override
  public String toString() {
    try (Scratch s = new Scratch()) {
      ByteBuffer text = s.allocate(Header.MONEY_TEXT_MAX_SIZE);
      if (Native.formatMoney(s.money(this), text) < 0) return getValue() + " (" + currency + ")";
      return Wire.field(text, 0, text.capacity()).toString();
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    if (!(other instanceof Money)) return false;
    Money that = (Money) other;
    return units == that.units && currency == that.currency && exponent == that.exponent;
  }

  @Override
  public int hashCode() {
    return Objects.hash(units, currency, exponent);
  }
}
