/// One side's link, with a tally of the frames that it plays.
struct Voice {
  /// The message that one side sends at each step of a payment.
  enum Cue: String {
    case hail = "plays a hail"
    case offer = "plays the amount and its certificate"
    case heard = "plays a short \"heard\""
    case card = "plays the card, sealed for this terminal alone"
    case answer = "plays the sealed answer"
  }

  /// The message in this side's next frame.
  var cue: Cue
  /// The samples played without counting repeats, and the number of repeated frames.
  private(set) var samples = 0
  private(set) var retries = 0
  private let link: Link
  private var said: Set<Cue> = []
  private var isPlaying = false
  private var isRetry = false

  init(_ link: Link, firstCue: Cue) { (self.link, cue) = (link, firstCue) }

  /// The next samples, and a remark if a frame begins with them.
  mutating func pull(_ count: Int) throws -> (sound: [Int16], remark: String?) {
    let sound = link.pull(count)
    let begins = !isPlaying && !sound.isEmpty
    if begins {
      isRetry = !said.insert(cue).inserted
      if isRetry { retries += 1 }
    }
    isPlaying = sound.count == count
    if !isRetry { samples += sound.count }
    return (sound, begins ? (isRetry ? "plays it again" : cue.rawValue) : nil)
  }
}
