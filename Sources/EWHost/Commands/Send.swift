extension Command {
  static let send = Command(
    name: "send", summary: "Play a message through a speaker",
    details: "The message is TEXT, or else standard input: up to 65535 bytes.",
    operands: [.text], options: [.device, .profile, .rate, .volume, .redundancy],
    examples: [
      Example("ew send 'Hello'", "to a microphone nearby"),
      Example("ew send -p tones --volume 100 < key.bin", "across a room"),
    ],
    action: sendMessage)
}

private func sendMessage(_ arguments: Arguments) throws {
  let transmission = try arguments.transmission()
  try play(transmission, on: Speaker(device: arguments.device, preferredRate: arguments.rate()))
}

/// Starts again if the sound breaks off.
func play(_ transmission: Transmission, on speaker: Speaker) throws {
  let attempts = 3
  var progress = ProgressLine()

  for attempt in 1...attempts {
    let sender = try Sender(transmission, rate: speaker.rate)
    let isWhole = try speaker.play {
      progress.update("Sending \(sender.progress)")
      return try sender.nextBlock()
    }
    if isWhole { return }
    if attempt < attempts { Console.say("ew: the sound broke off (underrun); sending it again") }
  }
  throw Problem(
    "the sound broke off (underrun) \(attempts) times, so the message was not sent",
    advice: "This machine is too busy to play sound. Close other programs, and try again.")
}
