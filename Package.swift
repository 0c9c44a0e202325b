// swift-tools-version: 6.2
import PackageDescription

/// A module of the core: the same files are also built as Embedded Swift for the C archive.
func core(_ name: String, uses dependencies: [Target.Dependency] = []) -> Target {
  .target(
    name: name, dependencies: dependencies,
    swiftSettings: [
      .enableExperimentalFeature("Lifetimes"), .enableExperimentalFeature("Volatile"),
    ])
}

/// The Swift Testing suite of one module of the core.
func tests(of module: String) -> Target {
  .testTarget(
    name: module + "Tests", dependencies: [.target(name: module), "EWTestSupport"],
    path: "Tests/Core/\(module)/Swift")
}

let package = Package(
  name: "eWallet",
  // The first with InlineArray. This does not limit Linux.
  platforms: [.macOS(.v26), .iOS(.v26)],
  products: [
    .library(name: "EWallet", targets: ["EWallet"]),
    .executable(name: "ew", targets: ["ew"]),
  ],
  targets: [
    .target(name: "EWTypes"),
    core("EWBase"),
    core("EWSignal", uses: ["EWBase"]),
    core("EWCoding", uses: ["EWBase"]),
    core("EWModem", uses: ["EWBase", "EWSignal", "EWCoding"]),
    core("EWCrypto", uses: ["EWBase"]),
    core("EWExchange", uses: ["EWBase", "EWCrypto"]),
    core("EWPayment", uses: ["EWBase", "EWCrypto", "EWExchange"]),
    core("EWCheckout", uses: ["EWBase", "EWCrypto", "EWExchange", "EWPayment"]),
    core("EWVault", uses: ["EWBase", "EWCrypto"]),
    core("EWNotes", uses: ["EWBase", "EWCrypto"]),
    core("EWBeacon", uses: ["EWBase", "EWCrypto", "EWModem"]),
    core("EWLink", uses: ["EWBase", "EWModem", "EWExchange"]),
    core(
      "EWABI",
      uses: [
        "EWExchange", "EWPayment", "EWLink", "EWVault", "EWTypes", "EWBase", "EWModem", "EWCrypto",
        "EWCoding", "EWNotes", "EWBeacon", "EWCheckout",
      ]),
    .target(name: "EWallet", dependencies: ["EWABI", "EWTypes"]),
    .systemLibrary(name: "CALSA", pkgConfig: "alsa"),
    .systemLibrary(name: "CSndfile", pkgConfig: "sndfile"),
    .systemLibrary(name: "CSQLite", pkgConfig: "sqlite3"),
    .systemLibrary(name: "CUTF8Proc"),
    .systemLibrary(name: "CSpawn"),
    .systemLibrary(name: "CJansson", pkgConfig: "jansson"),
    .systemLibrary(name: "CSoxr", pkgConfig: "soxr"),
    .systemLibrary(name: "CPNG", pkgConfig: "libpng16"),
    .target(name: "CWipe"),
    .target(name: "HostSystem", dependencies: ["EWallet"]),
    .target(name: "HostCommandLine", dependencies: ["HostSystem"]),
    .target(name: "HostSound", dependencies: ["HostSystem", "CALSA", "CSndfile", "CSoxr", "CPNG"]),
    .target(name: "HostStorage", dependencies: ["HostSystem", "CSQLite", "CUTF8Proc"]),
    .executableTarget(
      name: "ew",
      dependencies: ["HostCommandLine", "HostSound", "HostStorage", "CJansson", "CSpawn", "CWipe"]),
    .testTarget(name: "EWalletTests", dependencies: ["EWallet"], path: "Tests/Bindings/Swift"),
    .testTarget(
      name: "GoldenTests", dependencies: ["EWABI", "EWTypes"], path: "Tests/Golden/Swift"),
    .target(name: "EWTestSupport", dependencies: ["EWPayment"], path: "Tests/Support/Swift"),
    tests(of: "EWBase"),
    tests(of: "EWSignal"),
    tests(of: "EWCoding"),
    tests(of: "EWModem"),
    tests(of: "EWExchange"),
    tests(of: "EWPayment"),
    tests(of: "EWCheckout"),
  ]
)
