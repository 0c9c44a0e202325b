package ewallet.sdk;

import java.nio.ByteBuffer;

/**
 * The methods of bridge.c. Every buffer is direct, and one that holds a struct has that struct's
 * size. A negative result is an error code.
 */
final class Native {
  /** The roles that {@link #size} knows. A till and a payer are linked. */
  static final int SENDER = 0, RECEIVER = 1, LINKED = 2, CLERK = 3;

  static {
    System.loadLibrary("ewallet");
  }

  private Native() {}

  static int check(int result) {
    if (result < 0) throw new EWalletException(ErrorCode.of(result));
    return result;
  }

  static native int wipe(ByteBuffer bytes);

  static native int errorText(int code, ByteBuffer into);

  static native int reasonText(int code, ByteBuffer into);

  static native int parseMoney(ByteBuffer amount, ByteBuffer currency, ByteBuffer money);

  static native int formatMoney(ByteBuffer money, ByteBuffer text);

  static native int takings(
      long originalId, int status, int action, int kind, ByteBuffer key, ByteBuffer amount,
      ByteBuffer approved, ByteBuffer tip, ByteBuffer into);

  static native int parseCardDigits(ByteBuffer number, ByteBuffer code, ByteBuffer card);

  static native int checkCard(ByteBuffer card, int today, ByteBuffer into);

  static native int parseToken(ByteBuffer line, ByteBuffer password, ByteBuffer token);

  static native int sessionBlocks(ByteBuffer token, ByteBuffer blocks);

  static native int parseLine(ByteBuffer line, int kind, ByteBuffer bytes);

  static native int publicKey(ByteBuffer secret, ByteBuffer key);

  static native int formatRequest(ByteBuffer identity, ByteBuffer line);

  static native int size(int role, int profiles, int rate);

  static native int openSender(ByteBuffer memory, int profile, int rate, int volume);

  static native int openReceiver(ByteBuffer memory, int profiles, int rate, ByteBuffer parts);

  static native int openLink(ByteBuffer memory, int rate, int volume);

  static native int openTill(
      ByteBuffer memory, ByteBuffer certificate, ByteBuffer key, ByteBuffer secret);

  static native int openPayer(ByteBuffer memory, ByteBuffer issuers, ByteBuffer secret);

  static native int openClerk(ByteBuffer memory);

  static native int pull(ByteBuffer memory, ByteBuffer samples, int count);

  static native int push(ByteBuffer memory, ByteBuffer samples, int count);

  static native int trouble(ByteBuffer memory);

  static native int send(ByteBuffer memory, int profile, ByteBuffer payload);

  static native int finish(ByteBuffer memory);

  static native int receive(ByteBuffer memory, ByteBuffer into);

  static native int poll(ByteBuffer memory, int now, int today, ByteBuffer into);

  static native int reply(ByteBuffer memory, int step, boolean yes);

  static native int recall(
      ByteBuffer memory, int step, long id, long originalId, long age, int status, int action,
      int kind, boolean hasFollowUps, ByteBuffer merchantId, ByteBuffer merchantName,
      ByteBuffer key, ByteBuffer text, ByteBuffer record, ByteBuffer amount, ByteBuffer approved,
      ByteBuffer tip);

  static native int answer(
      ByteBuffer memory, int step, int status, ByteBuffer responseCode,
      ByteBuffer authorizationCode, ByteBuffer text, ByteBuffer amount, ByteBuffer reference);

  static native int stop(ByteBuffer memory);

  static native int startTill(
      ByteBuffer memory, ByteBuffer amount, ByteBuffer id, int kind, ByteBuffer tipLimit, int takes,
      boolean asksCashier, boolean isTrial, int acquirerMillis, int today, int lifetime,
      boolean silent, boolean onHail, ByteBuffer fresh);

  static native int agree(ByteBuffer memory, ByteBuffer shared);

  static native int startPayer(
      ByteBuffer memory, boolean silent, int patienceMillis, boolean isUnattended, boolean isExact,
      ByteBuffer limit);

  static native int revoke(ByteBuffer memory, ByteBuffer list);

  static native int saleData(ByteBuffer memory, int step, ByteBuffer chosen, ByteBuffer emv);

  static native int approve(
      ByteBuffer memory, int step, boolean welcomesPartial, int verification, int country,
      ByteBuffer chosen, ByteBuffer card, ByteBuffer emv, ByteBuffer token, ByteBuffer sessionKey,
      ByteBuffer fresh);

  static native int startClerk(
      ByteBuffer memory, int action, long originalId, ByteBuffer amount, ByteBuffer fresh,
      int acquirerMillis);
}
