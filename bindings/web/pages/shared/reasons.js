// Reasons travel as English text. These are the ones that the core and `ew merchant` give.

import { translator } from "./language.js";

const FRENCH = new Map([
  ["Stopped before the terminal answered", "Arrêté avant la réponse de la caisse"],
  ["Stopped before the card was sent", "Arrêté avant l’envoi de la carte"],
  ["The offer ended before the card was sent", "L’offre a pris fin avant l’envoi de la carte"],
  ["The terminal did not take this card", "La caisse n’a pas pris cette carte"],
  ["The terminal's answer was not heard", "La réponse de la caisse n’a pas été entendue"],
  ["The terminal's answer could not be read", "La réponse de la caisse était illisible"],
  ["The acquirer did not answer in time", "L’acquéreur n’a pas répondu à temps"],
  ["The card has expired", "La carte a expiré"],
  ["The card is not valid", "La carte n’est pas valide"],
  ["Declined by the cashier", "Refusé en caisse"],
  ["The cashier did not confirm in time", "La caisse n’a pas confirmé à temps"],
  ["No money moved: this till has no gateway", "Aucun débit : cette caisse n’a pas de passerelle"],
  ["The till could not record the payment. No money moved", "Paiement non enregistré. Aucun débit"],
  ["The till was too slow to ask its gateway. No money moved", "Caisse trop lente. Aucun débit"],
  ["The gateway gave no clear answer", "La passerelle n’a pas donné de réponse claire"],
  ["The wallet stopped while paying", "Le portefeuille s’est arrêté pendant le paiement"],
]);

/** @param {string} [text] Any other, such as a gateway's own, stays as it is. */
export function reasonText(text = "") {
  const french = FRENCH.get(text);
  return french ? translator({ text: [text, french] })("text") : text;
}
