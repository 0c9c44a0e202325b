"""The French for all that a visitor is told. A test keeps it complete."""

FRENCH = {
    # The device, and what waits on it
    "No kiosk is trusted yet. Give its key to the command “trust”.": (
        "Aucune borne n'est encore reconnue. Donnez sa clé à la commande « trust »."
    ),
    "This device trusts the kiosk with the fingerprint {key}.": (
        "Cet appareil reconnaît la borne d'empreinte {key}."
    ),
    "That is not a kiosk's key: {error}.": "Ce n'est pas la clé d'une borne : {error}.",
    "Something waits for another kiosk. Deliver it, or use another --data.": (
        "Une saisie attend une autre borne. Transmettez-la, ou utilisez un autre dossier --data."
    ),
    "There is no key to seal the pass with. Install libkeyutils1, or set KIOSK_DEVICE_KEY "
    "to 64 random hexadecimal digits.": (
        "Aucune clé ne peut sceller le laissez-passer. Installez libkeyutils1, ou mettez 64 "
        "chiffres hexadécimaux aléatoires dans KIOSK_DEVICE_KEY."
    ),
    "The database in {folder} cannot be used: {error}.": (
        "La base de données de {folder} est inutilisable : {error}."
    ),
    "What was typed is not in UTF-8.": "La saisie n'est pas en UTF-8.",
    "Kept as number {number}.": "Conservé sous le numéro {number}.",
    "Number {number} has arrived.": "Le numéro {number} est arrivé.",
    "Number {number} was refused: {why}": "Le numéro {number} a été refusé : {why}",
    "Number {number} is dropped.": "Le numéro {number} est supprimé.",
    "Number {number} has been sent, and cannot be dropped.": (
        "Le numéro {number} a été envoyé et ne peut pas être supprimé."
    ),
    "You have no number {number}.": "Vous n'avez pas de numéro {number}.",
    "{why} What you wrote waits for your next visit.": (
        "{why} Votre saisie attend votre prochain passage."
    ),
    "What was refused stays on this device, until “sync” delivers it or you “drop” it.": (
        "Ce qui a été refusé reste sur cet appareil : « sync » le renvoie, « drop » le supprime."
    ),
    "Nothing is waiting.": "Rien n'est en attente.",
    "Status": "État",
    "waiting": "en attente",
    "arrived": "arrivé",
    "refused: {why}": "refusé : {why}",
    # Sound
    "There is no sound: {error}.": "Le son est indisponible : {error}.",
    "No kiosk was heard.": "Aucune borne n'a été entendue.",
    "A kiosk was heard, but it is not trusted: {why}.": (
        "Une borne a été entendue, mais elle n'est pas reconnue : {why}."
    ),
    "The kiosk did not answer. Try again: nothing is done twice.": (
        "La borne n'a pas répondu. Réessayez : rien ne sera fait deux fois."
    ),
    "The kiosk's answer was lost. Log in again.": (
        "La réponse de la borne s'est perdue. Reconnectez-vous."
    ),
    "The kiosk cannot store anything just now.": (
        "La borne ne peut rien enregistrer pour l'instant."
    ),
    "The kiosk and this program are of different versions.": (
        "La borne et ce programme ne sont pas de la même version."
    ),
    "The message was not understood.": "Le message n'a pas été compris.",
    "Listening for the room's beacons…": "Écoute des balises de la salle…",
    "No beacon was heard.": "Aucune balise n'a été entendue.",
    "Only one of the room's two beacons was heard.": (
        "Une seule des deux balises de la salle a été entendue."
    ),
    "These are not the fresh codes of a room's two beacons.": (
        "Ce ne sont pas les codes récents des deux balises d'une salle."
    ),
    # Values
    "A value is missing.": "Il manque une valeur.",
    "{label}: choose one of {options}.": "{label} : choisissez parmi {options}.",
    "“{start}…” has more than {limit} characters.": "« {start}… » dépasse {limit} caractères.",
    "A text cannot hold the character U+{code:04X}.": (
        "Un texte ne peut pas contenir le caractère U+{code:04X}."
    ),
    "“{typed}” is not a whole number.": "« {typed} » n'est pas un nombre entier.",
    "“{typed}” is not a number from 0 up.": "« {typed} » n'est pas un nombre positif ou nul.",
    "The mark in “{typed}” could be for decimals or for thousands. Add a fourth decimal, or"
    " leave the mark out.": (
        "Dans « {typed} », le séparateur peut être celui des décimales ou des milliers. Ajoutez"
        " une quatrième décimale, ou retirez-le."
    ),
    "“{typed}” is not a date. Write it as YYYY-MM-DD.": (
        "« {typed} » n'est pas une date. Écrivez-la AAAA-MM-JJ."
    ),
    "The date “{typed}” is ambiguous: the day or the month could be first. Write it as "
    "YYYY-MM-DD.": (
        "La date « {typed} » est ambiguë : elle peut commencer par le jour ou par le mois. "
        "Écrivez-la AAAA-MM-JJ."
    ),
    "“{typed}” is not a time of day, such as 14:30.": (
        "« {typed} » n'est pas une heure, comme 14h30."
    ),
    "“{typed}” is not from 0 to 24 hours, such as 7.5 or 7:30.": (
        "« {typed} » n'est pas une durée de 0 à 24 heures, comme 7,5 ou 7h30."
    ),
    "“{typed}” is not a barcode, or has a mistake in it.": (
        "« {typed} » n'est pas un code-barres, ou contient une erreur."
    ),
    # Login
    "Password": "Mot de passe",
    "A password has 1 to 256 characters, in UTF-8, and no control characters.": (
        "Un mot de passe a de 1 à 256 caractères, en UTF-8, sans caractère de contrôle."
    ),
    "Log in first.": "Connectez-vous d'abord.",
    "Wrong id or password.": "Identifiant ou mot de passe incorrect.",
    "The account is suspended. An administrator can lift that.": (
        "Le compte est suspendu. Un administrateur peut le rétablir."
    ),
    "You are logged in on another device. Log out there first.": (
        "Votre session est ouverte sur un autre appareil. Fermez-la d'abord."
    ),
    "Someone else is logged in on this device. They must log out first.": (
        "Une autre personne est connectée sur cet appareil. Elle doit d'abord se déconnecter."
    ),
    "Welcome to {room}, {name}. Your pass lasts until {until}.": (
        "Bienvenue, {name} ({room}). Votre laissez-passer vaut jusqu'à {until}."
    ),
    "You are logged out.": "Votre session est fermée.",
    # Rooms
    "The timetable does not have you in {room} now.": (
        "L'emploi du temps ne vous prévoit pas ici ({room}) en ce moment."
    ),
    "Your attendance at {title} is recorded.": "Votre présence est enregistrée : {title}.",
    "Your attendance at {title} was recorded already.": (
        "Votre présence était déjà enregistrée : {title}."
    ),
    "Seats: {seats}.": "Places : {seats}.",
    "Free for the rest of {date}.": "Libre jusqu'à la fin de la journée du {date}.",
    "booked": "réservation",
    "your booking {number}": "votre réservation {number}",
    "That time has passed. To book from this minute, write “now”.": (
        "Cette heure est passée. Pour réserver tout de suite, écrivez « maintenant »."
    ),
    "The end, {end}, is not after the start, {start}.": (
        "La fin, {end}, ne vient pas après le début, {start}."
    ),
    "{room} is taken from {start} to {end}: {what}.": (
        "La salle ({room}) est prise de {start} à {end} : {what}."
    ),
    "Booking {number}: {room} on {date}, {start} to {end}.": (
        "Réservation {number} : {room}, le {date}, de {start} à {end}."
    ),
    "You have no booking {number} to come.": "Vous n'avez pas de réservation {number} à venir.",
    "Booking {number} is cancelled.": "La réservation {number} est annulée.",
    # Hours
    "Customer": "Client",
    "Project": "Projet",
    "Activity": "Activité",
    "Price type": "Type de tarif",
    "Time type": "Type d'heures",
    "Date": "Date",
    "Worked": "Travaillé",
    "Chargeable": "Facturable",
    "Comment": "Commentaire",
    "Invoice text": "Libellé de facture",
    "You have no projects. If the kiosk has new ones, “sync” fetches them.": (
        "Vous n'avez aucun projet. Si la borne en a de nouveaux, « sync » les récupère."
    ),
    "Say how long you worked, as more than 0 hours (--worked).": (
        "Indiquez le temps travaillé, supérieur à 0 (--worked)."
    ),
    "{label}: “{value}” is not yours.": "{label} : « {value} » ne fait pas partie des vôtres.",
    # Products
    "Barcode": "Code-barres",
    "Product": "Produit",
    "Category": "Catégorie",
    "Price": "Prix",
    "kg CO2e/kg": "kg éq. CO2/kg",
    "Water, l/kg": "Eau, l/kg",
    "Recyclable, %": "Recyclable, %",
    "* best of these; ? not known": "* meilleure valeur ; ? valeur inconnue",
    "No product has the barcode {barcode}.": "Aucun produit n'a le code-barres {barcode}.",
    "No product or category matches “{words}”.": (
        "Aucun produit ni aucune catégorie ne correspond à « {words} »."
    ),
    "There are {more} more. Add a word of the name.": (
        "Il y en a {more} de plus. Ajoutez un mot du nom."
    ),
    "At most {limit} products can be compared.": "On peut comparer au plus {limit} produits.",
    "Why": "Pourquoi",
    "Give one or more of these reasons: {options}.": (
        "Donnez une ou plusieurs de ces raisons : {options}."
    ),
    "price": "prix",
    "taste": "goût",
    "habit": "habitude",
    "health": "santé",
    "carbon": "carbone",
    "water": "eau",
    "packaging": "emballage",
    "other": "autre",
}
