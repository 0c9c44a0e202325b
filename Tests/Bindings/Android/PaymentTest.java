import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNotEquals;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import ewallet.sdk.Action;
import ewallet.sdk.Answer;
import ewallet.sdk.Approval;
import ewallet.sdk.Card;
import ewallet.sdk.Clerk;
import ewallet.sdk.EWalletException;
import ewallet.sdk.ErrorCode;
import ewallet.sdk.Money;
import ewallet.sdk.Payer;
import ewallet.sdk.Payment;
import ewallet.sdk.Reason;
import ewallet.sdk.Sale;
import ewallet.sdk.SaleKind;
import ewallet.sdk.Secret;
import ewallet.sdk.Status;
import ewallet.sdk.Step;
import ewallet.sdk.StepKind;
import ewallet.sdk.Till;
import ewallet.sdk.Token;
import ewallet.sdk.Verification;
import ewallet.sdk.Wishes;
import java.lang.reflect.Field;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.spec.NamedParameterSpec;
import java.security.spec.XECPrivateKeySpec;
import java.security.spec.XECPublicKeySpec;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import javax.crypto.Cipher;
import javax.crypto.KeyAgreement;
import javax.crypto.spec.SecretKeySpec;
import org.junit.Test;

/** The till, the payer and the clerk. */
public class PaymentTest {
  private final Shop shop = new Shop();
  private final Sale sale = new Sale(euros("12.50"), "ORDER-1");

  public PaymentTest() {
    sale.takesTokens = true;
  }

  private static Money euros(String amount) {
    return Money.parse(amount, "EUR");
  }

  static void refuses(ErrorCode code, Runnable call) {
    assertEquals(code, assertThrows(EWalletException.class, call::run).code);
  }

  private Card authorized() {
    return shop.last(StepKind.AUTHORIZE).card;
  }

  /** For test_android.py, whose bank verifies the cryptogram. */
  private void report(String name) {
    System.out.println("\n" + name + " " + HexFormat.of().formatHex(authorized().getEmv()));
  }

  @Test
  public void aCardPaysOnce() {
    Card card = new Card(CharBuffer.wrap("4111 1111 1111 1111"), 2099, 4, "123", "Zoë 𝒵");
    assertEquals("Visa 411111******1111", card.check());
    shop.onConfirm = step -> shop.payer.approve(step, new Approval(card));
    sale.asksCashier = true;
    Payment paid = shop.pay(sale);
    assertEquals("APPROVED 12.50 EUR Café 𝒵: Merci, à bientôt", paid.toString());
    assertEquals("A1B2C3", paid.authorizationCode);
    assertEquals(List.of("CAFE", "T1"), List.of(paid.merchantId, paid.terminalId));
    assertEquals(paid.reference, Shop.read(shop.sales).get(0).reference);
    assertEquals(1, shop.steps.stream().filter(step -> step.kind == StepKind.OFFER)
        .map(step -> step.checkCode).filter(code -> code.length() == 4).distinct().count());
    Card got = authorized();
    assertEquals("4111111111111111", new String(got.getNumber()));
    assertEquals("123Zoë 𝒵", new String(got.getSecurityCode()) + got.getHolder());
    assertEquals(209904, got.getExpiryYear() * 100 + got.getExpiryMonth());

    shop.till.start(sale);
    shop.till.recall(shop.till.poll(), Shop.read(shop.sales));
    Step again = shop.till.poll();
    assertEquals(Reason.ALREADY_PAID, again.payment.reason);
    assertEquals(paid.reference, again.past.reference);
  }

  @Test
  public void aTokenInAKeyStorePaysWithATip() throws GeneralSecurityException {
    Cipher store = Cipher.getInstance("AES/ECB/NoPadding");
    store.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(shop.token.removeKey(), "AES"));
    assertThrows(IllegalStateException.class, shop.token::removeKey);
    Token token = Token.fromBytes(shop.token.toBytes());
    byte[] sessionKey = store.doFinal(token.sessionBlocks());
    sale.kind = SaleKind.TIP;
    sale.tipLimit = euros("5");
    shop.onConfirm = step -> {
      Approval approval = new Approval(token);
      approval.verification = Verification.BIOMETRIC;
      approval.chosen = euros("5.01");
      approval.sessionKey = sessionKey.clone();
      refuses(ErrorCode.LIMIT, () -> shop.payer.approve(step, approval));
      approval.chosen = step.tipLimit;
      approval.sessionKey = sessionKey;
      assertTrue(shop.payer.approve(step, approval));
      assertFalse(shop.payer.reply(step, false));
    };
    Payment paid = shop.pay(sale);
    assertEquals(List.of(euros("17.50"), euros("5")), List.of(paid.approved, paid.tip));
    assertArrayEquals(new byte[32], sessionKey);
    assertEquals(1, token.getCounter());
    assertTrue(shop.steps.stream().anyMatch(step -> step.tokenCounter == 1));
    Payment booked = Shop.read(shop.sales).get(0);
    assertEquals("17.50 5.00", booked.getTakings() + " " + booked.getTipTaken());
    report("key-store");
  }

  @Test
  public void aPartialApprovalLeavesARemainder() {
    sale.takesPartial = true;
    shop.answer.approvedAmount = "3.00";
    shop.onConfirm = step -> {
      Approval approval = new Approval(shop.token);
      approval.welcomesPartial = true;
      shop.payer.approve(step, approval);
    };
    shop.pay(sale);
    assertTrue(shop.steps.stream().anyMatch(step -> euros("9.50").equals(step.remainder)));
    assertEquals("3.00", Shop.read(shop.sales).get(0).getTakings().toString());
  }

  @Test
  public void anOpenAmountIsApprovedInPart() {
    sale.kind = SaleKind.OPEN;
    sale.takesPartial = true;
    shop.answer.approvedAmount = "3.00";
    shop.onConfirm = step -> {
      Approval approval = new Approval(shop.token);
      approval.chosen = euros("7");
      approval.welcomesPartial = true;
      shop.payer.approve(step, approval);
    };
    Payment paid = shop.pay(sale);
    assertEquals(Status.PARTIAL, paid.status);
    assertEquals(List.of(euros("7"), euros("3")), List.of(paid.amount, paid.approved));
    report("open");
  }

  @Test
  public void aNetworksCryptogramIsCarried() {
    String made = "9a03" + shop.options.today.getAsInt() % 1000000
        + "9f2608a1a2a3a4a5a6a7a8" + "9f36020007";
    byte[] emv = HexFormat.of().parseHex(made);
    byte[][] asked = new byte[1][];
    shop.onConfirm = step -> {
      asked[0] = shop.payer.saleData(step, null);
      shop.payer.approve(step, new Approval(new Card("4895370012003478", 2099, 1, emv)));
    };
    assertEquals(Status.APPROVED, shop.pay(sale).status);
    assertTrue(authorized().isToken());
    assertEquals(
        HexFormat.of().formatHex(asked[0]) + made, HexFormat.of().formatHex(authorized().getEmv()));
    assertNull(shop.payer.saleData(shop.last(StepKind.CONFIRM), null));
  }

  @Test
  public void aHoldIsCompletedAndRefunded() {
    sale.kind = SaleKind.HOLD;
    refuses(ErrorCode.ARGUMENT, () -> shop.till.start(sale));
    sale.takesFollowUps = true;
    shop.pay(sale);
    Payment hold = Shop.read(shop.sales).get(0);
    Clerk clerk = new Clerk();
    clerk.complete(hold, euros("10"));
    shop.settle(clerk);
    clerk.refund(hold, euros("10.01"));
    shop.settle(clerk);
    assertEquals(Reason.TOO_MUCH, shop.last(StepKind.ENDED).payment.reason);
    clerk.refund(hold, null);
    shop.settle(clerk);
    Payment refund = Shop.read(shop.sales).get(2);
    assertEquals(
        List.of(Action.REFUND, Status.APPROVED, euros("10"), hold.idempotencyKey, "ORDER-1"),
        List.of(refund.action, refund.status, refund.amount, refund.originalKey, refund.saleId));
    assertEquals(
        "[0.00, 10.00, -10.00]",
        Shop.read(shop.sales).stream().map(Payment::getTakings).toList().toString());
  }

  @Test
  public void anUnknownSaleIsReversed() {
    sale.takesFollowUps = true;
    shop.answer = new Answer(null);
    assertEquals(Status.UNKNOWN, shop.pay(sale).status);
    Clerk clerk = new Clerk();
    clerk.start();
    shop.settle(clerk);
    assertEquals("4895370012003478", new String(shop.last(StepKind.FOLLOW_UP).card.getNumber()));
    List<Payment> sales = Shop.read(shop.sales);
    assertEquals(1, sales.size());
    assertEquals(Action.ATTEMPT, sales.get(0).action);
    assertEquals(Reason.REVERSED, sales.get(0).reason);
  }

  @Test
  public void aPaymentIsResumedAfterARestartUnlessItIsOld() {
    shop.till.start(sale);
    shop.payer.start();
    shop.until(StepKind.SENDING);
    byte[] pending = shop.payments.values().iterator().next().clone();
    shop.restartPayer();
    shop.payer.start();
    Payment paid = shop.until(StepKind.ENDED).payment;
    assertEquals(Status.APPROVED, paid.status);
    assertEquals("489537******3478", paid.cardMasked);
    assertEquals(1, shop.payments.size());

    ByteBuffer.wrap(pending).order(ByteOrder.LITTLE_ENDIAN).putLong(8, paid.time - 3_600_000);
    shop.restartPayer();
    shop.payer.start();
    Payment old = shop.payer.recall(shop.payer.poll(), List.of(Payment.fromBytes(pending))).get(0);
    assertEquals(List.of(Status.UNKNOWN, Reason.WALLET_STOPPED), List.of(old.status, old.reason));
  }

  @Test
  public void aRevokedTillIsRefused() {
    shop.payer.revoke(Shop.given("revocations"));
    refuses(ErrorCode.OLDER_REVOCATIONS, () -> shop.payer.revoke(Shop.given("olderRevocations")));
    System.gc();
    Wishes wishes = new Wishes();
    wishes.patienceMillis = 2000;
    shop.till.start(sale);
    shop.payer.start(wishes);
    assertEquals(ErrorCode.REVOKED, shop.until(StepKind.ENDED).refusal.code);
    assertTrue(shop.payments.isEmpty());
  }

  @Test
  public void aTillsKeyStaysInAKeyStore() {
    String request = Till.request(Till.publicKey(Shop.TILL_KEY), "Café 𝒵", "CAFE", "T1");
    assertEquals(Shop.given("request"), request);
    shop.till = new Till(Shop.given("certificate"), null, Shop.TILL_KEY, shop.options);
    shop.onAgree = step -> shop.till.agree(step, x25519(step.peerKey));
    assertEquals(Status.APPROVED, shop.pay(sale).status);
  }

  private static byte[] x25519(byte[] peer) {
    byte[] bigEndian = new byte[32];
    for (int i = 0; i < 32; i++) bigEndian[i] = peer[31 - i];
    try {
      KeyFactory keys = KeyFactory.getInstance("XDH");
      KeyAgreement store = KeyAgreement.getInstance("XDH");
      NamedParameterSpec curve = NamedParameterSpec.X25519;
      store.init(keys.generatePrivate(new XECPrivateKeySpec(curve, Shop.TILL_KEY)));
      store.doPhase(
          keys.generatePublic(new XECPublicKeySpec(curve, new BigInteger(1, bigEndian))), true);
      return store.generateSecret();
    } catch (GeneralSecurityException failure) {
      throw new AssertionError(failure);
    }
  }

  @Test
  public void closingWipesAndLaterCallsThrow() throws ReflectiveOperationException {
    shop.pay(sale);
    Field field = Secret.class.getDeclaredField("memory");
    field.setAccessible(true);
    for (Secret secret : List.of(shop.till, shop.payer, shop.token, authorized())) {
      ByteBuffer memory = ((ByteBuffer) field.get(secret)).duplicate().clear();
      assertNotEquals(ByteBuffer.allocate(memory.capacity()), memory);
      secret.close();
      secret.close();
      assertEquals(ByteBuffer.allocate(memory.capacity()), memory);
    }
    for (Runnable call : List.<Runnable>of(
        shop.till::poll, shop.payer::stop, shop.token::toBytes, authorized()::getNumber,
        () -> shop.till.pull(new short[1]), shop.last(StepKind.STORE).payment::toBytes,
        () -> shop.payer.push(new short[1], 1))) {
      assertThrows(IllegalStateException.class, call::run);
    }
  }

  @Test
  public void badInputIsRefused() {
    String issuer = Shop.given("issuer");
    byte[] key = Shop.TILL_KEY;
    refuses(ErrorCode.AMBIGUOUS, () -> euros("1,234"));
    refuses(ErrorCode.TEXT, () -> euros("1\u00002"));
    refuses(ErrorCode.TEXT, () -> new Card("4111111111111111", 2099, 1, "", "\ud800"));
    refuses(ErrorCode.CARD_LENGTH, () -> new Card("4".repeat(32), 2099, 1, "", ""));
    refuses(ErrorCode.CARD_NUMBER, () -> new Card("4111111111111112", 2099, 1, "", "").check());
    refuses(ErrorCode.PASSWORD, () -> Token.parse(Shop.given("token"), "not the password"));
    refuses(ErrorCode.LINE, () -> Token.parse("", ""));
    refuses(ErrorCode.LINE, () -> new Till(issuer, key));
    refuses(ErrorCode.LINE, () -> shop.payer.revoke(""));
    refuses(ErrorCode.LINE_DAMAGED, () -> new Payer(List.of(issuer.substring(0, 40)), key));
    refuses(ErrorCode.KEY, () -> new Till(Shop.given("certificate"), new byte[32]));
    refuses(ErrorCode.AMOUNT, () -> shop.till.start(new Sale(new Money(-1, 978, 2), "A")));
    assertThrows(IllegalArgumentException.class, () -> new Payer(List.of(issuer), new byte[31]));
    assertThrows(IllegalArgumentException.class, () -> Token.fromBytes(new byte[84]));
    assertThrows(NullPointerException.class, () -> Till.request(key, null, "A", "B"));
    assertThrows(IndexOutOfBoundsException.class, () -> shop.till.push(new short[1], 2));
    assertThrows(UnsupportedOperationException.class, () -> new Clerk().pull(new short[1]));
    shop.till.start(sale);
    Step recall = shop.till.poll();
    assertThrows(IllegalArgumentException.class, () -> shop.till.reply(recall, true));
    assertThrows(IllegalArgumentException.class, () -> shop.till.answer(recall, shop.answer));
    assertThrows(IllegalArgumentException.class, () -> shop.payer.recall(recall, List.of()));
    Wishes wishes = new Wishes();
    wishes.isExact = true;
    refuses(ErrorCode.ARGUMENT, () -> shop.payer.start(wishes));
    shop.options.rate = -1;
    refuses(ErrorCode.RATE, shop::restartPayer);
  }

  @Test
  public void aStoredPaymentThatIsCutShortIsRefused() {
    shop.pay(sale);
    byte[] stored = shop.payments.values().iterator().next();
    assertArrayEquals(stored, Payment.fromBytes(stored).toBytes());
    for (int length = 0; length <= stored.length + 1; length++) {
      byte[] other = Arrays.copyOf(stored, length);
      if (length != stored.length) refuses(ErrorCode.RECORD, () -> Payment.fromBytes(other));
    }
  }
}
