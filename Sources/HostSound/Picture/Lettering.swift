/// A line of text as the strokes of a pen, in pixels from its top left corner.
struct Lettering {
  typealias Point = SIMD2<Double>

  static let height = 16
  let width: Int
  private let strokes: [(from: Point, to: Point)]

  private static let pixelsPerUnit = 1.4
  private static let penRadius = 0.62

  /// Each glyph is a list of polylines, separated by spaces. A point is two digits, x and y. The
  /// baseline is y = 2, and lower-case letters reach y = 7.
  private static let glyphs: [Character: String] = [
    "0": "120308193948433212", "1": "072922", "2": "08193948460242",
    "3": "08193948473626364543321203",
    "4": "32390444", "5": "490906364543321203", "6": "39190803123243453606", "7": "094912",
    "8": "16070819394847361605031232434536", "9": "12324348391908061545",
    "a": "17374642 45150403123243", "b": "0902 0617374643321203", "c": "4637170603123243",
    "d": "4942 4637170603123243", "e": "044446371706031242", "f": "39291812 0737",
    "g": "47413010 4637170603123243", "h": "0902 0617374642", "i": "0702 0909",
    "j": "171100 1919", "k": "0902 3704 1542", "l": "090312", "m": "0702 0617273632 3647576662",
    "n": "0702 0617374642", "o": "120306173746433212", "p": "0700 0617374643321203",
    "q": "4740 4637170603123243", "r": "0702 052737", "s": "46371706153443321203",
    "t": "19132232 0737", "u": "0703123243 4742", "v": "072247", "w": "0712365267",
    "x": "0742 4702", "y": "0722 471000", "z": "07470242", "B": "0636454332020939484736",
    "H": "0902 4942 0646", "-": "0535", ".": "0202", ":": "0303 0707", ",": "131201",
  ]

  init(_ text: String) {
    var strokes: [(from: Point, to: Point)] = []
    var left = 1.5
    for character in text {
      let paths = (Self.glyphs[character] ?? "").split(separator: " ").map { path in
        let digits = path.compactMap(\.wholeNumberValue).map(Double.init)
        return stride(from: 0, to: digits.count, by: 2).map {
          Point(left, 1.7) + Point(digits[$0], 9 - digits[$0 + 1]) * Self.pixelsPerUnit
        }
      }
      strokes += paths.flatMap { zip($0, $0.dropFirst()).map { (from: $0, to: $1) } }
      left = (paths.joined().map(\.x).max() ?? left + 2).rounded(.down) + 3.5
    }
    self.strokes = strokes
    width = Int(left) - 1
  }

  /// How much of a pixel the ink covers, from 0 to 1.
  func cover(x: Int, y: Int) -> Double {
    let centre = Point(Double(x), Double(y)) + 0.5
    let squaredDistances = strokes.map { from, to -> Double in
      let (line, offset) = (to - from, centre - from)
      let along = (offset * line).sum() / max((line * line).sum(), 1e-9)
      let gap = offset - line * min(max(along, 0), 1)
      return (gap * gap).sum()
    }
    let distance = (squaredDistances.min() ?? .infinity).squareRoot()
    return min(max(Self.penRadius + 0.5 - distance, 0), 1)
  }
}
