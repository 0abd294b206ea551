# What the guided way to a game asks for and finds, as [English, German]. The titles are spoken.
guide.camera: [Lay out the ring and point the camera at it., Leg die Kärtchen im Kreis aus und richte die Kamera darauf.]
guide.camera.first: [Spread all the tiles face up and point the camera at them., Leg alle Kärtchen offen auf den Tisch und richte die Kamera darauf.]
guide.camera.no_tiles: [I do not see any tiles yet., Ich sehe noch keine Kärtchen.]
guide.camera.try_phone: [It is easiest with a phone as the camera., Am einfachsten geht es mit dem Handy als Kamera.]
guide.camera.done: [I see the tiles., Ich sehe die Kärtchen.]
guide.more_pixels: [I am asking the phone for a sharper picture., Ich bitte das Handy um ein schärferes Bild.]
advice.shaky: ["The picture shakes too much: stand the camera on something firm.", "Das Bild wackelt zu sehr: Stell die Kamera auf etwas Festes."]

guide.box: [I am checking whether I know your box., "Ich schaue, ob ich euer Spiel kenne."]
guide.box.done: [I know these tiles., Diese Kärtchen kenne ich.]
guide.box.strange: [I do not know these tiles., Diese Kärtchen kenne ich nicht.]
guide.box.teach: ["Teach them to me. If you have done so already, give me more light.", "Bring sie mir bei. Hast du das schon getan? Dann mach mehr Licht."]

guide.ring: ["Lay the ring, with the dice inside and the stack beside it.", "Leg jetzt den Kreis, mit den Würfeln darin und dem Stapel daneben."]
guide.ring.done: ["I can see the ring, the dice and the stack.", "Kreis, Würfel und Stapel kann ich sehen."]
guide.stack: [Stack, Stapel]

guide.houses: [On which side does each house have its hand?, Auf welcher Seite haben die Häuser die Hand?]
guide.houses.next: ["Look at the {house} house, and tap that side in the picture.", "Schau am {house:en Haus} nach, und tippe im Bild auf diese Seite."]
guide.houses.done: ["Good. If one is wrong, tap its other side.", "Gut. Wenn ein Haus nicht stimmt, tippe auf seine andere Seite."]
guide.houses.unseen: [I do not see the houses. I will ask for them in the game., Ich sehe die Häuser nicht. Ich frage im Spiel danach.]

guide.players: [Who is playing?, Wer spielt mit?]
guide.players.tap: ["Everyone picks an animal, the youngest first.", "Jeder sucht sich ein Tier aus, das jüngste Kind zuerst."]
guide.players.begins: ["{name} begins.", "{name} fängt an."]

guide.sound: [A quick sound check., Eine kurze Tonprobe.]

guide.seats: ["{name}, put your hand flat on the table, inside the ring.", "{name}, leg deine Hand flach auf den Tisch, mitten in den Kreis."]
guide.seats.all: ["Now I know where you all sit. Hands off the table again!", "Jetzt weiß ich, wo ihr sitzt. Nehmt die Hände wieder weg!"]
guide.seats.check: [Is each animal at the right seat?, Ist jedes Tier am richtigen Platz?]
guide.seats.tap: [I do not see the ring. Tap the seat at the picture's edge., Ich sehe den Kreis nicht. Tippe am Bildrand auf den Platz.]
guide.seats.unseen: ["I do not see a hand yet. If it is there, tap the seat at the picture's edge.", "Ich sehe noch keine Hand. Liegt sie schon da? Dann tippe am Bildrand auf den Platz."]
guide.seats.alone: ["All hands out of the ring, please. Then just this one, and hold it still.", "Nehmt erst alle Hände aus dem Kreis. Dann nur diese eine, und ganz still."]
guide.seats.taken: ["{name}, take your hand away again. If it is not yours, sit farther apart.", "{name}, nimm deine Hand wieder weg. Ist es gar nicht deine? Dann rückt weiter auseinander."]

guide.slap: ["A test: {name}, slap any tile, as you will in the game.", "Zur Probe: {name}, schlag auf irgendein Kärtchen, wie nachher im Spiel."]
guide.slap.skipped: [No test is needed., Eine Probe ist nicht nötig.]
guide.slap.seen: [I saw that., Das habe ich gesehen.]
guide.slap.heard: [I saw that and heard it., Das habe ich gesehen und gehört.]
guide.slap.who: ["It was {name}.", "Das war {name}."]
guide.slap.nobody: [In the game I will ask who it was., "Wer es war, frage ich euch dann im Spiel."]
guide.slap.missed: ["I have not seen a slap yet. Once more, with a flat hand!", "Ich habe noch keinen Schlag gesehen. Noch einmal, mit der flachen Hand!"]
guide.slap.blind: ["I see slaps poorly here; more light helps. Whoever takes the thief still gets the point.", "Schläge sehe ich hier schlecht, mehr Licht hilft. Wer den Dieb nimmt, bekommt den Punkt trotzdem."]
guide.slap.again: ["I saw that, but did not hear it. Once more, a little harder!", "Das habe ich gesehen, aber nicht gehört. Noch einmal, ein bisschen fester!"]
guide.slap.silent: ["I see your slaps, but do not hear them. That will do too.", "Ich sehe eure Hände, aber ich höre sie nicht. Es geht auch so."]

guide.start: [Here we go!, Gleich geht es los!]
