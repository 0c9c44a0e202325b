/// The point (x / z, y / z) of -x² + y² = 1 + d x² y², with t = x y / z, as in RFC 8032.
///
/// Swift gives each intermediate value a place of its own on the stack. So a point changes in
/// place, in short steps that are never inlined.
struct EdwardsPoint: BitwiseCopyable {
  // A new point is the neutral one.
  private var x = Field.zero
  private var y = Field.one
  private var z = Field.one
  private var t = Field.zero

  var bytes: Bytes<32> {
    @inline(never) get {
      let scale = z.inverse()
      var bytes = (y * scale).bytes
      bytes[31] |= (x * scale).bytes[0] &<< 7
      return bytes
    }
  }

  /// Decodes `key`, which is public, and becomes its negative. Returns false unless it is the
  /// canonical encoding of a point whose order is not small.
  @inline(never)
  mutating func becomeNegative(ofKey key: Bytes<32>) -> Bool {
    y = Field(key)
    guard Field.isCanonical(key), findX() else { return false }
    chooseX(unlike: key[31] &>> 7)
    return !hasSmallOrder()
  }

  /// Becomes `scalar` times the base point. It must start as the neutral point. `scalar` is below
  /// 2^255, and may be secret.
  @inline(never)
  mutating func becomeBase(times scalar: Limbs) {
    var sum = self
    for index in (0..<255).reversed() {
      double()
      sum = self
      sum.addBase()
      replace(with: sum, if: Choice(lowestBitOf: scalar.shifted(to: index)))
    }
    wipe(&sum)
  }

  /// Becomes `scalar` times itself plus `baseScalar` times the base point, in variable time. Its z
  /// must be 1. Both scalars are public, and below 2^253.
  @inline(never)
  mutating func multiply(by scalar: Limbs, addingBaseTimes baseScalar: Limbs) {
    let (x, y, t) = (x, y, t)
    self = EdwardsPoint()
    for index in (0..<253).reversed() {
      double()
      if scalar.shifted(to: index) & 1 == 1 { add(x: x, y: y, t: t) }
      if baseScalar.shifted(to: index) & 1 == 1 { addBase() }
    }
  }

  @inline(never)
  private mutating func replace(with other: EdwardsPoint, if choice: Choice) {
    x.replace(with: other.x, if: choice)
    y.replace(with: other.y, if: choice)
    z.replace(with: other.z, if: choice)
    t.replace(with: other.t, if: choice)
  }

  @inline(never)
  private mutating func addBase() { add(x: Field(baseX), y: Field(baseY), t: Field(baseT)) }

  /// Adds a point whose z is 1. It may be any point, even this one.
  @inline(never)
  private mutating func add(x: Field, y: Field, t: Field) {
    cross(x: x, y: y)
    cross(t: t)
    complete()
  }

  @inline(never)
  private mutating func cross(x otherX: Field, y otherY: Field) {
    let (a, b) = ((y - x) * (otherY - otherX), (y + x) * (otherY + otherX))
    (x, y) = (b - a, b + a)
  }

  @inline(never)
  private mutating func cross(t otherT: Field) {
    let (c, d) = ((t * otherT * Field(curveD)).times(2), z.times(2))
    (z, t) = (d + c, d - c)
  }

  @inline(__always)
  private mutating func double() {
    crossWithSelf()
    complete()
  }

  @inline(never)
  private mutating func crossWithSelf() {
    let (a, b) = (x.squared, y.squared)
    let (g, h) = (a - b, a + b)
    (x, y, z, t) = (h - (x + y).squared, h, g, z.squared.times(2) + g)
  }

  /// The last step of a sum. The steps before leave the RFC's E, H, G and F in x, y, z and t.
  @inline(never)
  private mutating func complete() { (x, y, z, t) = (x * t, z * y, t * z, x * y) }

  /// Four times a point of order 1, 2, 4 or 8 is (0, 1) or (0, -1).
  @inline(never)
  private func hasSmallOrder() -> Bool {
    var point = self
    for _ in 0..<2 { point.double() }
    return point.x.isPubliclyZero()
  }

  /// Sets x to either square root of (y² - 1) / (d y² + 1), if there is one.
  @inline(never)
  private mutating func findX() -> Bool {
    formQuotient()
    x = x.rootPower()
    return settleRoot()
  }

  /// Leaves the numerator in t, the denominator in z and their product in x.
  @inline(never)
  private mutating func formQuotient() {
    let square = y.squared
    (t, z) = (square - .one, square * Field(curveD) + .one)
    x = t * z
  }

  @inline(never)
  private mutating func settleRoot() -> Bool {
    x = t * x
    for _ in 0..<2 {
      if (z * x.squared - t).isPubliclyZero() { return true }
      x = x * Field(rootOfMinusOne)
    }
    return false
  }

  /// Takes the root whose lowest bit is not `sign`, and completes the point.
  @inline(never)
  private mutating func chooseX(unlike sign: UInt8) {
    if x.bytes[0] & 1 == sign { x = .zero - x }
    (z, t) = (.one, x * y)
  }
}

extension Field {
  /// Whether the 255 bits of a coordinate are below p.
  @inline(never)
  fileprivate static func isCanonical(_ bytes: Bytes<32>) -> Bool {
    var canonical = Field(bytes).bytes
    canonical[31] |= bytes[31] & 0x80
    return isEqual(canonical.span, bytes.span)
  }

  @inline(never)
  fileprivate func isPubliclyZero() -> Bool {
    let bytes = bytes
    return isZero(bytes.span)
  }
}
