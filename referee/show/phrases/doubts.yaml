# Why there is no verdict, and what helps, as [English, German].
doubt.no_table: ["I see no tiles. Point the camera at the game.", "Ich sehe keine Kärtchen. Richte die Kamera auf das Spiel."]
doubt.no_ring: ["I see no ring. Lay the tiles and houses in a ring, all of it in the picture.",
  "Ich sehe keinen Kreis. Lege Kärtchen und Häuser in einen Kreis, der ganz im Bild ist."]
doubt.half_ring: ["Much of the ring is hidden. Take hands away and get all of it in the picture.",
  "Ein großer Teil des Kreises fehlt. Nehmt die Hände weg und zeigt den ganzen Kreis."]
doubt.other_box: ["I do not know most of these tiles. Choose or teach this box, or move the camera closer.",
  "Die meisten Kärtchen kenne ich nicht. Wähle das richtige Spiel, bring es mir bei oder rück die Kamera näher."]
doubt.die_missing: ["I cannot see the {name}. Put it in the picture, or tell me the roll.",
  "Ich sehe den {name} nicht. Leg ihn ins Bild oder sag mir, was gewürfelt wurde."]
doubt.die_unclear: ["I cannot read the marked die. Lay it flat in good light, or tell me the roll.",
  "Den markierten Würfel kann ich nicht lesen. Leg ihn flach ins Licht oder sag mir, was er zeigt."]
doubt.die_extra: ["There are too many dice. Take the extra one away.", "Hier liegen zu viele Würfel. Nimm weg, was nicht zum Spiel gehört."]
doubt.house_missing: ["I cannot find the {name} house in the ring. Uncover it.", "Ich finde das {name:e Haus} nicht im Kreis. Ist es verdeckt?"]
doubt.house_twice: ["Two houses look {name}. Take one away, or give more light.", "Ich sehe zwei {name:e Häuser}. Nimm eines weg oder mach mehr Licht."]
doubt.direction: ["I cannot see the prints of the {name} house. Tell me which way its hand faces.",
  "Am {name:en Haus} sehe ich Hand und Fuß nicht. Sag mir, auf welcher Seite die Hand ist."]
doubt.place: ["I cannot read the marked tile. Uncover it, turn it face up, or keep glare off it.",
  "Das markierte Kärtchen kann ich nicht erkennen. Liegt etwas darauf, liegt es verkehrt herum, oder spiegelt es?"]
doubt.gap: ["At the mark a tile is missing or covered. Take hands away, or fill the gap.",
  "An der Markierung sehe ich kein Kärtchen. Nehmt die Hände weg oder füllt die Lücke."]
doubt.behind_house: ["The {name} house hides the marked place. Pull its tile towards the middle, or raise the camera.",
  "Das {name:e Haus} verdeckt die markierte Stelle. Zieh das Kärtchen zur Mitte oder stell die Kamera höher."]
doubt.switch_colour: ["I do not know which colour this switch changes to. Add it to the switch's label.",
  "Ich weiß nicht, zu welcher Farbe dieser Spur-Wechsel führt. Trag das unter „Meine Spiele“ ein."]
doubt.hidden: ["I cannot read everything. Please clear the marked places.", "Ich kann nicht alles lesen. Bitte macht die markierten Stellen frei."]
doubt.die_on_tile: ["At the mark a die lies on a tile. Move it off, with the same side up.",
  "An der Markierung liegt ein Würfel auf einem Kärtchen. Schieb ihn herunter, ohne ihn zu kippen."]
doubt.two_rings: ["I see two rings. Move the camera so that only your game is in the picture, and no screen that shows it.",
  "Ich sehe zwei Kreise. Richte die Kamera so aus, dass nur euer Spiel im Bild ist und kein Bildschirm, der es zeigt."]
doubt.blurred: ["The picture is blurred. Wipe the lens, let the camera focus, and turn off any background blur.",
  "Das Bild ist unscharf. Putz die Linse, lass die Kamera scharf stellen und schalte den Weichzeichner aus."]
doubt.colourless: ["The picture has no colour. Give more light, and turn off the camera's night mode or filter.",
  "Das Bild hat keine Farben. Mach mehr Licht und schalte den Nachtmodus oder Filter der Kamera aus."]
