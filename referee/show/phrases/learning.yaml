# What teaching under the playing camera asks for, as [English, German].
learn.tiles: ["Spread all the tiles face up, a finger apart. Then take your hands away.",
  "Breite alle Kärtchen offen aus, mit einem Fingerbreit Abstand. Nimm dann die Hände weg."]
learn.tiles.count: ["I see {count} of {all}. If one has no green frame, move it a little.",
  "Ich sehe {count} von {all}. Hat eines keinen grünen Rahmen? Dann verschiebe es ein wenig."]
learn.backs: ["Turn over one thief, and one switch or subway.", "Dreh einen Dieb um, und dazu einen Spur-Wechsel oder eine U-Bahn."]
learn.backs.more: [Then I know a tile that lies face down., So erkenne ich später verdeckte Kärtchen.]
learn.backs.done: [I have both backs., Ich habe beide Rückseiten.]
learn.dice: ["Clear the tiles away and put down the houses. Turn the dice until I have seen every side.",
  "Räum die Kärtchen weg und stell die Häuser hin. Dreh die Würfel, bis ich jede Seite gesehen habe."]
learn.dice.more: ["After each turn, take your hands away for a moment.", "Nimm nach jedem Drehen kurz die Hände weg."]
learn.dice.done: [I have seen everything., Ich habe alles gesehen.]
learn.small: ["The pieces are too small in the picture. Move the camera closer, or take photos from close up.",
  "Die Teile sind im Bild zu klein. Rück die Kamera näher oder mach Fotos aus der Nähe."]
learn.blurred: ["The pieces are blurred. Focus the camera, or take photos from close up.",
  "Die Teile sind unscharf. Stell die Kamera scharf oder mach Fotos aus der Nähe."]
form.back: [A back, Eine Rückseite]
