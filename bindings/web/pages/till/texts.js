// The till's words: English, then French.

import { translator } from "../shared/language.js";
import { SHARED } from "../shared/texts.js";

export const TEXTS = {
  ...SHARED,
  trialText: [
    "No money moves until this page’s owner supplies an “authorize” function.",
    "Aucun débit tant que le propriétaire de la page ne fournit pas de fonction « authorize ».",
  ],
  trialName: ["Trial till", "Caisse d’essai"],
  scanThis: ["Scan with the other phone", "Scannez avec l’autre téléphone"],
  sendThis: ["Send the other phone a link", "Envoyez un lien à l’autre téléphone"],
  qrCode: ["QR code of the trial’s link", "Code QR du lien de l’essai"],
  inviteText: [
    "It opens a trial wallet, which should show this fingerprint.",
    "Un portefeuille d’essai s’ouvre, qui doit afficher cette empreinte.",
  ],
  shareLink: ["Send the link", "Envoyer le lien"],
  getReady: ["Before you sell", "Avant d’encaisser"],

  addAccount: ["Add an account", "Ajouter un compte"],
  addAccountText: ["Your business’s name and currency", "Le nom et la devise de votre commerce"],
  noAccounts: ["No accounts yet.", "Aucun compte pour l’instant."],
  businessName: ["Name, as payers will see it", "Nom que verront les clients"],
  currencyLetters: ["Currency, in three letters", "Devise, en trois lettres"],
  currencyName: ["Currency", "Devise"],
  merchantId: ["Merchant id", "N° de commerçant"],
  terminalId: ["Terminal id", "N° de terminal"],
  idsText: [
    "Give your acquirer’s ids, or leave them empty for random ones.",
    "Indiquez les numéros de votre acquéreur, ou laissez-les vides pour un tirage au sort.",
  ],
  badName: [
    "A name has 1 to {most} plain letters, and fewer with accents.",
    "Le nom compte de 1 à {most} lettres, moins avec des accents.",
  ],
  badIds: [
    "A merchant id has up to 15 characters and a terminal id up to 8, without accents.",
    "15 caractères au plus pour le commerçant et 8 pour le terminal, sans accents.",
  ],
  sameIds: ["Another account has these two ids.", "Un autre compte a déjà ces deux numéros."],
  state: ["State", "État"],
  issuer: ["Certificate issuer", "Émetteur de certificats"],
  notCertified: ["Not certified", "Non certifié"],
  certifiedUntil: ["Certified until {day}", "Certifié jusqu’au {day}"],
  expiredAfter: ["Expired after {day}", "Expiré après le {day}"],
  runningOut: [
    "Renew this till’s certificate. Days left, with today: {days}.",
    "Renouvelez le certificat de cette caisse. Jours restants, aujourd’hui compris : {days}.",
  ],
  chooseAccount: ["Use this account", "Utiliser ce compte"],
  removeAccount: ["Remove this account?", "Retirer ce compte ?"],
  removeText: [
    "The key of {name} goes for good. Its payments stay in the history.",
    "La clé de {name} disparaîtra définitivement. Ses paiements resteront dans l’historique.",
  ],

  getCertificate: ["Get a certificate", "Obtenir un certificat"],
  renew: ["Renew the certificate", "Renouveler le certificat"],
  sendRequest: [
    "1. Send this request to your certificate issuer",
    "1. Envoyez cette demande à votre émetteur de certificats",
  ],
  sendRequestText: [
    "Wallets pay only a certified till. The request is no secret. “ew issuer certify” answers it.",
    "Seule une caisse certifiée est payée. Rien n’y est secret. « ew issuer certify » y répond.",
  ],
  request: ["Request", "Demande"],
  copy: ["Copy", "Copier"],
  copied: ["Copied", "Copié"],
  notCopied: [
    "The browser would not copy it. Copy the selected text yourself.",
    "Le navigateur a refusé la copie. Copiez vous-même le texte sélectionné.",
  ],
  download: ["Save as a file", "Télécharger"],
  pasteAnswer: ["2. Paste its answer", "2. Collez sa réponse"],
  install: ["Install the certificate", "Installer le certificat"],
  otherKey: [
    "That certificate, for {name}, does not answer this account’s request.",
    "Ce certificat, au nom de {name}, ne répond pas à la demande de ce compte.",
  ],
  replaceTitle: ["Replace the certificate?", "Remplacer le certificat ?"],
  otherIssuer: [
    "The one that you have now is from another certificate issuer.",
    "Le certificat actuel provient d’un autre émetteur de certificats.",
  ],
  lastsLonger: [
    "The one that you have now lasts longer.",
    "Le certificat actuel dure plus longtemps.",
  ],
  replace: ["Replace", "Remplacer"],
  canCharge: ["{name} is certified.", "{name} a obtenu son certificat."],

  typeAmount: ["Type an amount", "Saisissez un montant"],
  kind: ["Kind of sale", "Type de vente"],
  plainKind: ["Sale", "Vente"],
  tipKind: ["Sale with a tip", "Vente avec pourboire"],
  openKind: ["The payer enters the amount", "Montant saisi par le client"],
  holdKind: ["Hold, to complete later", "Réservation, à clôturer ensuite"],
  plainCharge: ["Charge {amount}", "Encaisser {amount}"],
  tipCharge: ["Charge {amount} and any tip", "Encaisser {amount} + pourboire"],
  openCharge: ["Ask for up to {amount}", "Demander jusqu’à {amount}"],
  holdCharge: ["Set aside {amount}", "Réserver {amount}"],
  chargeRest: ["Charge the rest: {amount}", "Encaisser le reste : {amount}"],
  point: ["Decimal point", "Virgule"],
  eraseDigit: ["Erase", "Effacer"],
  onePoint: ["An amount has one decimal point.", "Un montant n’a qu’une virgule."],
  eraseRefused: ["Erase the last key to go on.", "Effacez la dernière touche pour continuer."],
  tooPrecise: ["{currency} has {decimals} decimals.", "Décimales en {currency} : {decimals}."],

  offering: ["Waiting for a wallet…", "En attente d’un portefeuille…"],
  timeLeft: ["{time} left", "Encore {time}"],
  nobodyPaid: ["Nobody paid in time", "Personne n’a payé à temps"],
  playAgain: ["Play it again", "Relancer l’offre"],
  cardArrived: ["A card has arrived", "Une carte est arrivée"],
  confirmAmount: ["Confirm {amount}", "Confirmer {amount}"],
  authorizing: ["Authorising…", "Autorisation en cours…"],

  amountName: ["Amount", "Montant"],
  allThatIsLeft: ["all that is left", "tout ce qui reste"],
  refundVerb: ["Refund", "Rembourser"],
  refundText: [
    "The money goes back to the card that paid.",
    "La somme est recréditée sur la carte qui a payé.",
  ],
  completionVerb: ["Complete the hold", "Clôturer la réservation"],
  completionText: [
    "Take this much or less, once. The rest is released.",
    "Débitez ce montant ou moins, en une seule fois. Le reste est libéré.",
  ],
  reversalVerb: ["Release the hold", "Libérer la réservation"],
  reversalText: [
    "Nothing is taken, and it cannot be completed later.",
    "Rien ne sera débité, et elle ne pourra plus être clôturée.",
  ],
  clerkBusy: [
    "The till is asking the acquirer about an earlier payment. Try again in a moment.",
    "La caisse interroge l’acquéreur sur un paiement antérieur. Réessayez dans un instant.",
  ],
  takings: ["Takings", "Recettes"],
  noTakings: ["No money has been taken.", "Aucune somme n’a été encaissée."],
  withTips: ["with {tips} of tips", "dont {tips} de pourboires"],
  takingsText: [
    "Refunds are taken off. Trials, open holds and unknown outcomes are not counted.",
    "Remboursements déduits. Hors essais, réservations en cours et résultats inconnus.",
  ],
  export: ["Save the history as CSV", "Exporter l’historique en CSV"],
};

export const t = translator(TEXTS);
