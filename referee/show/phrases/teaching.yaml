# Remarks on a box that is being taught, as [English, German].
remark.cut_off: ["{pieces}: cut off by the photo's edge. Take it again.", "{pieces}: vom Bildrand abgeschnitten. Bitte neu fotografieren."]
remark.no_outline: ["{pieces}: no clear outline found. Check the click; if pieces touch, lay them apart on a plain table.",
  "{pieces}: Ich finde keinen klaren Umriss. Stimmt die Stelle? Leg die Teile mit Abstand auf einen Tisch ohne Muster."]
remark.covered: ["{pieces}: partly covered. Take it again.", "{pieces}: teilweise verdeckt. Bitte neu fotografieren."]
remark.small: ["{pieces}: very small in the photo. Go closer.", "{pieces}: sehr klein im Foto. Geh näher heran."]
remark.blurred: ["{pieces}: blurred. Take it again.", "{pieces}: unscharf. Bitte neu fotografieren."]
remark.alike: ["{pieces}: look alike but have different labels. Check both.", "{pieces}: sehen gleich aus, sind aber verschieden beschriftet. Prüfe beide."]
remark.switch_to: ["{pieces}: the new colour is missing.", "{pieces}: Die neue Farbe fehlt."]

misfit.gem: ["Look at its corner again: is a {name} gem there?", "Schau noch einmal in die Ecke: Ist da ein {name:er Edelstein}?"]
misfit.cap: ["Look again: does he wear a cap?", "Schau noch einmal hin: Trägt er eine Mütze?"]
misfit.stripes: ["Look again: does he wear stripes?", "Schau noch einmal hin: Trägt er ein Ringelhemd?"]
misfit.boots: ["Look again: does he wear boots?", "Schau noch einmal hin: Trägt er Stiefel?"]
misfit.dice: [This face seems to have another colour., "Ich glaube, diese Würfelseite hat eine andere Farbe."]
misfit.hands: [The pin seems to be on the side of the foot., "Ich glaube, die Markierung steckt auf der Seite mit dem Fuß."]

remark.missing: ["Missing: {missing}.", "Es fehlt: {missing}."]
remark.few_thief: ["Missing thieves: {count} of 36 are taught.", "Es fehlen Diebe: Ich kenne {count} von 36."]
remark.few_switch: ["Missing switches: {count} of 3 are taught.", "Es fehlen Spur-Wechsel: Ich kenne {count} von 3."]
remark.few_subway: ["Missing subways: {count} of 3 are taught.", "Es fehlen U-Bahnen: Ich kenne {count} von 3."]
remark.few_house: ["Missing houses: {count} of 3 are taught.", "Es fehlen Häuser: Ich kenne {count} von 3."]
remark.no_dice: ["The dice are missing.", "Die Würfel fehlen."]
remark.no_prints: ["The houses' prints cannot be seen, so I will ask which way the hands face.",
  "Hand und Fuß kann ich an den Häusern nicht sehen. Ich frage vor dem Spiel, auf welcher Seite die Hand ist."]
taught: ["Taught {count} pieces. Check them by eye: {sheet}", "{count} Teile gelernt. Bitte ansehen: {sheet}"]
added: ["Pictures added to the box: {count}", "Zum Spiel hinzugefügte Bilder: {count}"]
additions: ["Pictures added since teaching: {count}", "Seit dem Beibringen hinzugefügte Bilder: {count}"]
not_counted: ["does not count: it looks like something else", "zählt nicht: sieht nach etwas anderem aus"]
shelf.found_again: ["I have found these boxes again: {names}. See under My boxes which one is in use.",
  "Diese Spiele habe ich wiedergefunden: {names}. Unter „Meine Spiele“ siehst du, welches gewählt ist."]
shelf.not_stored: ["I could not store your choice, so it holds only until you quit. {cause}",
  "Ich konnte deine Wahl nicht speichern. Sie gilt nur, bis du mich beendest. {cause}"]
taken_back: ["Pictures taken back: {count}", "Zurückgenommene Bilder: {count}"]
warning: [Warning, Achtung]

remark.no_feature: ["{pieces}: no cap, stripes or boots. Is that right?", "{pieces}: keine Mütze, kein Ringelhemd, keine Stiefel. Stimmt das?"]
