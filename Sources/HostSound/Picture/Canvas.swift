import CPNG

/// Pixels, counted from the top left.
struct Box {
  var x: Range<Int>
  var y: Range<Int>

  func overlaps(_ other: Box) -> Bool { x.overlaps(other.x) && y.overlaps(other.y) }
}

/// A picture in the palette's colours. What is drawn outside it is dropped.
struct Canvas {
  let width: Int
  let height: Int
  private var pixels: [UInt8]

  init(width: Int, height: Int) {
    (self.width, self.height) = (width, height)
    pixels = Array(repeating: Palette.background, count: width * height)
  }

  /// `colour` gets coordinates relative to the box, and returns nil to leave a pixel unchanged.
  mutating func paint(_ box: Box, colour: (_ x: Int, _ y: Int) -> UInt8?) {
    for y in box.y.clamped(to: 0..<height) {
      for x in box.x.clamped(to: 0..<width) {
        if let colour = colour(x - box.x.lowerBound, y - box.y.lowerBound) {
          pixels[y * width + x] = colour
        }
      }
    }
  }

  mutating func fill(_ box: Box, with colour: UInt8) { paint(box) { _, _ in colour } }

  mutating func outline(_ box: Box, in ink: Palette.Ink, isDashed: Bool) {
    let (thickness, dash) = (2, 5)
    paint(box) { x, y in
      guard min(x, y, box.x.count - 1 - x, box.y.count - 1 - y) < thickness else { return nil }
      let isGap = isDashed && (x + y) / dash % 2 == 1
      return isGap ? Palette.background : Palette.shade(of: ink)
    }
  }

  /// `anchor` says which part of the text stands at `x`: 0 is its left end, and 1 its right.
  /// `y` is its middle.
  mutating func write(_ text: String, x: Int, y: Int, anchor: Double = 0, in ink: Palette.Ink) {
    let lettering = Lettering(text)
    let (left, top) = (x - Int(anchor * Double(lettering.width)), y - Lettering.height / 2 + 1)
    paint(Box(x: left..<left + lettering.width, y: top..<top + Lettering.height)) { x, y in
      let cover = lettering.cover(x: x, y: y)
      return cover > 0 ? Palette.shade(of: ink, cover: cover) : nil
    }
  }

  func png() throws -> [UInt8] {
    var image = png_image()
    image.version = UInt32(PNG_IMAGE_VERSION)
    (image.width, image.height) = (UInt32(width), UInt32(height))
    image.format = PNG_FORMAT_FLAG_COLOR | PNG_FORMAT_FLAG_COLORMAP
    image.colormap_entries = UInt32(Palette.colours.count)
    let table = Palette.colours.flatMap { [$0.x, $0.y, $0.z] }.map { UInt8($0.rounded()) }
    var size = 2 * pixels.count  // more than it takes with no compression at all
    var bytes = [UInt8](repeating: 0, count: size)
    guard png_image_write_to_memory(&image, &bytes, &size, 0, pixels, 0, table) != 0 else {
      let reason = withUnsafeBytes(of: image.message) { Word($0.prefix { $0 != 0 }).text }
      throw Problem("cannot make the picture: \(reason)")
    }
    return Array(bytes.prefix(size))
  }
}
