import { openTab, showSettings, start } from "../shared/app.js";
import { showHistory } from "../shared/history.js";
import { item } from "../shared/screen.js";
import { showCards } from "./cards.js";
import { showHome, showInterrupted } from "./home.js";
import { showIssuers } from "./issuers.js";
import { findInterrupted } from "./passbook.js";
import { t } from "./texts.js";

await start("wallet", {
  pay: showHome,
  cards: showCards,
  history: showHistory,
  settings: (store) =>
    showSettings(
      "wallet",
      store,
      () => item("issuers", { picture: "shield", title: t("issuers") }, () => showIssuers(store)),
    ),
}, async (store) => {
  const interrupted = await findInterrupted(store);
  openTab("pay");
  if (interrupted) showInterrupted(store, interrupted);
});
