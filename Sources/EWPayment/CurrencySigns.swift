import EWBase
import EWCrypto

extension Currency {
  /// Checks what was typed beside an amount: nothing, or this currency's sign or three letters.
  func check(sign: Region<UInt8>) throws(Failure) {
    guard sign.count > 0 else { return }
    if let named = try? Currency(code: sign) {
      guard named == self else { throw .otherCurrency }
      return
    }
    var (rest, isInRow, isKnown) = (Region(text: Self.signs), false, false)
    while rest.count > 0 {
      var length = 0
      while length < rest.count, rest[length] > 0x20 { length += 1 }
      let word = rest.prefix(length)
      if word[0] == 0x3B {
        isInRow = false
      } else if isEqual(word.span, sign.span) {
        (isInRow, isKnown) = (true, true)
      } else if isInRow, (try? Currency(code: word)) == self {
        return
      }
      rest = rest.dropFirst(min(length + 1, rest.count))
    }
    throw isKnown ? .otherCurrency : .amount
  }

  /// Each row has one or more signs, the currencies that they can stand for, and a semicolon.
  private static var signs: StaticString {
    """
    $ ARS AUD BBD BMD BND BRL BSD BZD CAD CLP COP CUP CVE DOP FJD GYD HKD JMD KYD LRD MOP MXN NAD
    NIO NZD SBD SGD SRD TOP TTD TWD USD UYU WST XCD ; US$ $US USD ; A$ AU$ AUD ; C$ CAD NIO ;
    CA$ $CA CAD ; HK$ HKD ; MX$ MXN ; NT$ TWD ; NZ$ NZD ; R$ BRL ; S$ SGD ; € EUR ;
    £ ￡ EGP FKP GBP GIP LBP SDG SHP SSP SYP ; E£ ج.م ج.م. EGP ; ¥ ￥ CNY JPY ; 円 JPY ;
    元 CNY HKD MOP TWD ; ₩ ￦ 원 KPW KRW ; kr kr. Kr Kr. DKK ISK NOK SEK ; ₹ INR ;
    ₨ Rs Rs. INR LKR MUR NPR PKR SCR ; ₫ đ VNĐ vnđ VND ; ₪ ILS ; ₺ TL TRY ; ₽ RUB ; ₴ UAH ; ₱ PHP ;
    ฿ THB ; ₦ NGN ; ₵ GH₵ GHS ; ₸ KZT ; ₾ GEL ; ₼ AZN ; ֏ AMD ; ؋ AFN ; ৳ BDT ; ៛ KHR ; ₭ LAK ;
    ₮ MNT ; ₡ CRC SVC ; ₲ PYG ; ﷼ IRR OMR QAR SAR YER ; zł PLN ; Kč CZK ; Ft HUF ; Fr. CHF ;
    R ZAR ; RM MYR ; Rp Rp. IDR ; S/ S/. PEN ; JP¥ JPY ; CN¥ CNY ;
    """
  }
}
