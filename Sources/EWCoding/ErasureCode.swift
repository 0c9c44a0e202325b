import EWBase

/// A Cauchy Reed-Solomon code: any k different parts give back the k parts of the data.
///
/// The data's parts are numbered from 0 and the spares from k. Spare x is the sum of each data part
/// y divided by x + y, word by word in GF(2^16), where adding is XOR. So a spare is the same
/// however many others are sent. All parts have the same, even, size.
public enum ErasureCode {
  /// Adds data part `y`'s term to spare `x`. Doing that a second time removes it.
  @inline(never)
  public static func mix(_ data: Region<UInt8>, y: Int, into spare: Region<UInt8>, x: Int) {
    Galois(1, over: x ^ y).add(data, to: spare)
  }

  /// Recovers the missing data parts in place. A spare must be stored where each one belongs.
  ///
  /// `numbers` gives the number of the part that is stored in each place. No spare may appear
  /// twice.
  public static func repair(_ numbers: Region<UInt16>, place: (Int) -> Region<UInt8>) {
    func spare(in place: Int) -> Int? { Int(numbers[place]) == place ? nil : Int(numbers[place]) }

    // Subtract the known parts' terms from each spare, which leaves those of the missing parts.
    for hole in numbers.indices {
      guard let x = spare(in: hole) else { continue }
      for y in numbers.indices where spare(in: y) == nil {
        mix(place(y), y: y, into: place(hole), x: x)
      }
    }
    // Gaussian elimination. Taking unknown y out of the later spares leaves a Cauchy system again,
    // with each later unknown j multiplied by (y + j) / (x + j). So no matrix need be kept.
    for y in numbers.indices {
      guard let x = spare(in: y) else { continue }
      for j in y + 1..<numbers.count {
        guard let other = spare(in: j) else { continue }
        Galois(other ^ y, over: other ^ x).scale(place(j))
        Galois(x ^ y, over: other ^ x).add(place(y), to: place(j))
      }
    }
    // Substitute back, and undo those factors.
    for y in numbers.indices.reversed() {
      guard let x = spare(in: y) else { continue }
      for j in y + 1..<numbers.count where spare(in: j) != nil {
        Galois(1, over: y ^ j).add(place(j), to: place(y))
        Galois(x ^ j, over: y ^ j).scale(place(j))
      }
      Galois(x ^ y, over: 1).scale(place(y))
    }
  }
}
