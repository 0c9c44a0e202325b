/// Carries out completions, refunds and reversals for a till's history. It needs no sound. Only one
/// clerk at a time may use a history, but a till may run beside it.
public final class Clerk {
  /// What to do next. A step with a `Question` needs a reply, unless another step comes first.
  public enum Step: Sendable {
    /// Call `recall` for the given payment and its follow-ups. If there is no id, call it for every
    /// booking that is pending or unknown. Then reply yes, or no if the history cannot be read.
    case recall(Question, originalID: UInt64?)
    /// Store the job, replacing any booking with the same idempotency key, and reply yes once it is
    /// on disk. A reversal has its attempt's key, and changes only that booking's status, text and
    /// record.
    case store(Question, Job, Outcome, record: Secret?)
    /// Ask the acquirer that took the original, and give its `answer`. Reply no only if nothing was
    /// sent. A reversal has a card with no security code, if its record was kept.
    case followUp(Question, Job, Card?, seconds: Double)
    /// One request has ended. If you started with a follow-up, the first `ended` is about that
    /// follow-up, and its job is nil if the clerk refused it.
    case ended(Job?, Outcome)
    /// Some jobs are unfinished, and will be tried again. It is safe to stop at any step.
    case pausing(seconds: Double)
    /// No job is left.
    case finished
  }

  /// What to do about an earlier attempt. With no amount, it is for all that is left.
  public enum FollowUp: Sendable {
    case complete(Money?)
    case refund(Money?)
    /// Gives up a hold.
    case release
  }

  /// One request to an acquirer. It is identical each time that it is retried.
  public struct Job: Equatable, Sendable {
    /// Never `attempt`.
    public let action: Action
    /// For a reversal, what its attempt asked for.
    public let amount: Money
    /// The request's key. A reversal uses the key of its attempt.
    public let idempotencyKey: String
    /// The id of the attempt that this follows up.
    public let originalID: UInt64
    /// Store this with the booking. It is false after a trial, which has no acquirer.
    public let hasFollowUps: Bool

    fileprivate init(_ step: ew_step) throws {
      action = try Action(code: step.action)
      amount = try Money(step.amount.pointee)
      idempotencyKey = String(cString: step.idempotency_key)
      originalID = step.original_id
      hasFollowUps = step.has_follow_ups == 1
    }
  }

  /// The seconds to wait for each answer, from the next start on.
  public var acquirerTime = Till.maxAcquirerTime
  private let object: CoreObject

  /// It does nothing until it is started.
  public init() throws {
    object = try CoreObject {
      ew_clerk_size(UInt32(EW_MAX_TEXT), &$0)
    } initialize: {
      ew_clerk_init($0, $1, UInt32(EW_MAX_TEXT), &$2)
    }
  }

  /// Starts to reverse unknown attempts, and to repeat follow-ups that had no clear answer. Call it
  /// after a restart, and whenever a sale ends as unknown.
  ///
  /// - Throws: `argument` for the `acquirerTime`.
  public func start() throws {
    try checked(ew_clerk_start(object.handle, nil, nil, acquirerTime.coreMilliseconds))
  }

  /// Begins a follow-up of a stored attempt, and then settles all that is open. `counter` is as for
  /// `Till.start`.
  ///
  /// - Throws: `order` unless the clerk is new, pausing or finished; and `argument`.
  public func start(_ followUp: FollowUp, of originalID: UInt64, counter: UInt64) throws {
    let (action, amount): (Action, Money?) =
      switch followUp {
      case .complete(let amount): (.completion, amount)
      case .refund(let amount): (.refund, amount)
      case .release: (.reversal, nil)
      }
    let kept = Loans()
    defer { withExtendedLifetime(kept) {} }
    var raw = ew_follow_up(
      size: structSize(ew_follow_up.self), action: action.code, original_id: originalID,
      amount: kept.add(value: amount?.raw))
    try checked(
      withFreshness(counter: counter) {
        ew_clerk_start(object.handle, &raw, $0, acquirerTime.coreMilliseconds)
      })
  }

  /// Call it after each reply until it gives nil, and a few times a second while it waits. `now` is
  /// as for `Till.poll(now:)`.
  public func poll(now: UInt32) throws -> Step? {
    try nextStep(poll: { ew_clerk_poll(object.handle, now, &$0) }, translate: Self.step)
  }

  /// Hands over one booking. A till may still be working on a pending attempt, so that is left for
  /// ten minutes.
  ///
  /// - Throws: `order` if the question is not open, and what `Booking.takings()` does.
  public func recall(_ booking: Booking, for question: Question) throws {
    try checked(booking.withPointer { ew_clerk_recall(object.handle, question.number, $0) })
  }

  /// - Throws: `order` if the question is not open.
  public func reply(_ yes: Bool, to question: Question) throws {
    try checked(ew_clerk_reply(object.handle, question.number, yes ? 1 : 0))
  }

  /// Passes on the acquirer's answer. Approve a reversal only if the attempt has been undone, or
  /// will never be carried out.
  ///
  /// - Throws: `order` if the question is not open.
  public func answer(_ answer: Till.Answer, to question: Question) throws {
    try checked(answer.withPointer { ew_clerk_answer(object.handle, question.number, $0) })
  }

  private static func step(_ kind: Int32, _ raw: ew_step) throws -> Step? {
    switch kind {
    case EW_STEP_RECALL:
      .recall(raw.question, originalID: raw.original_id == 0 ? nil : raw.original_id)
    case EW_STEP_STORE: try .store(raw.question, Job(raw), Outcome(raw), record: raw.copyRecord())
    case EW_STEP_FOLLOW_UP:
      try .followUp(raw.question, Job(raw), raw.card.map(Card.init(copying:)), seconds: raw.wait)
    case EW_STEP_ENDED: try .ended(raw.amount == nil ? nil : Job(raw), Outcome(raw))
    case EW_STEP_PAUSING: .pausing(seconds: raw.wait)
    case EW_STEP_FINISHED: .finished
    default: nil
    }
  }
}
