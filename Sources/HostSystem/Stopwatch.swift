import Glibc

package struct Stopwatch {
  private let clock: clockid_t
  private var start = 0.0

  /// With `countsSleep`, time that the machine spends suspended is counted too.
  package init(countsSleep: Bool = false) {
    clock = countsSleep ? CLOCK_BOOTTIME : CLOCK_MONOTONIC
    start = seconds
  }

  package var seconds: Double {
    var time = timespec()
    clock_gettime(clock, &time)
    return Double(time.tv_sec) + Double(time.tv_nsec) / 1e9 - start
  }
}
