import { openTab, showSettings, start } from "../shared/app.js";
import { showHistory } from "../shared/history.js";
import { showAccounts } from "./accounts.js";
import { showKeypad } from "./keypad.js";

await start("till", {
  sell: showKeypad,
  accounts: showAccounts,
  history: showHistory,
  settings: (store) => showSettings("till", store),
}, () => openTab("sell"));
