/// The point (x / z, y / z) of -x² + y² = 1 + d x² y², with t = x y / z, as in RFC 8032.
struct EdwardsPoint: BitwiseCopyable {
  private var x = Field.zero
  private var y = Field.one
  private var z = Field.one
  private var t = Field.zero

  /// The neutral point.
  init() {}

  @inline(__always)
  private init(x: Field, y: Field) { (self.x, self.y, t) = (x, y, x * y) }

  @inline(__always)
  static var base: EdwardsPoint { EdwardsPoint(x: Field(baseX), y: Field(baseY)) }

  /// Nil unless `bytes` is the one encoding of a point whose order is not small. For public keys:
  /// the time that it takes depends on them.
  @inline(never)
  init?(negating bytes: Bytes<32>) {
    let y = Field(bytes)
    guard var x = EdwardsPoint.x(for: y) else { return nil }
    if x.bytes[0] & 1 == bytes[31] &>> 7 { x = .zero - x }
    self.init(x: x, y: y)

    var canonical = y.bytes
    canonical[31] |= bytes[31] & 0x80
    guard isEqual(canonical.span, bytes.span), !hasSmallOrder() else { return nil }
  }

  var bytes: Bytes<32> {
    @inline(never) get {
      let scale = z.inverse()
      var bytes = (y * scale).bytes
      bytes[31] |= (x * scale).bytes[0] &<< 7
      return bytes
    }
  }

  /// `scalar`, which is below 2^255 and may be secret, times the base point, encoded.
  @inline(never)
  static func timesBase(_ scalar: Limbs) -> Bytes<32> {
    let base = EdwardsPoint.base
    var (point, sum) = (EdwardsPoint(), EdwardsPoint())
    for index in (0..<255).reversed() {
      point.double()
      sum = point
      sum.add(base)
      let choice = Choice(lowestBitOf: scalar.shifted(to: index))
      point.x.replace(with: sum.x, if: choice)
      point.y.replace(with: sum.y, if: choice)
      point.z.replace(with: sum.z, if: choice)
      point.t.replace(with: sum.t, if: choice)
    }
    let result = point.bytes
    wipe(&point)
    wipe(&sum)
    return result
  }

  /// This times `scalar` plus the base point times `baseScalar`, encoded. Both are public and
  /// below 2^253.
  @inline(never)
  func times(_ scalar: Limbs, plusBaseTimes baseScalar: Limbs) -> Bytes<32> {
    let base = EdwardsPoint.base
    var point = EdwardsPoint()
    for index in (0..<253).reversed() {
      point.double()
      if scalar.shifted(to: index) & 1 == 1 { point.add(self) }
      if baseScalar.shifted(to: index) & 1 == 1 { point.add(base) }
    }
    return point.bytes
  }

  /// Right for any two points, equal or neutral ones too.
  @inline(never)
  private mutating func add(_ other: EdwardsPoint) {
    let (a, b) = ((y - x) * (other.y - other.x), (y + x) * (other.y + other.x))
    let (c, d) = ((t * other.t * Field(curveD)).times(2), (z * other.z).times(2))
    become(e: b - a, f: d - c, g: d + c, h: b + a)
  }

  @inline(never)
  private mutating func double() {
    let (a, b) = (x.squared, y.squared)
    let (g, h) = (a - b, a + b)
    become(e: h - (x + y).squared, f: z.squared.times(2) + g, g: g, h: h)
  }

  @inline(never)
  private mutating func become(e: Field, f: Field, g: Field, h: Field) {
    x = e * f
    y = g * h
    z = f * g
    t = e * h
  }

  /// Four times a point of order 1, 2, 4 or 8 is (0, 1) or (0, -1).
  @inline(never)
  private func hasSmallOrder() -> Bool {
    var point = self
    for _ in 0..<2 { point.double() }
    return point.x.isPubliclyZero()
  }

  /// Either square root of (y² - 1) / (d y² + 1), if there is one.
  @inline(never)
  private static func x(for y: Field) -> Field? {
    let square = y.squared
    let (u, v) = (square - .one, square * Field(curveD) + .one)
    var x = u * (u * v).rootPower()
    for _ in 0..<2 {
      if (v * x.squared - u).isPubliclyZero() { return x }
      x = x * Field(rootOfMinusOne)
    }
    return nil
  }
}

extension Field {
  @inline(never)
  fileprivate func isPubliclyZero() -> Bool {
    let bytes = bytes
    return isZero(bytes.span)
  }
}
