# Why there is no verdict, and what helps, as [English, German].
doubt.no_table: ["I see no tiles. Point the camera at the game.", "Ich sehe keine Kärtchen. Richte die Kamera auf das Spiel."]
doubt.no_ring: ["I see no ring. Lay the tiles and houses in a ring, all of it in the picture.",
  "Ich sehe keinen Kreis. Lege Kärtchen und Häuser in einen Kreis, der ganz im Bild ist."]
doubt.half_ring: ["Much of the ring is hidden. Take hands away and get all of it in the picture.",
  "Ein großer Teil des Kreises fehlt. Nehmt die Hände weg und zeigt den ganzen Kreis."]
doubt.other_box: ["I do not know most of these tiles. Choose or teach this box, or move the camera closer.",
  "Die meisten Kärtchen kenne ich nicht. Wähle dieses Spiel, bring es mir bei oder geh näher heran."]
doubt.die_missing: ["I cannot see the {name}. Put it in the picture, or tell me the roll.",
  "Ich sehe den {name} nicht. Leg ihn ins Bild oder nenne mir den Wurf."]
doubt.die_unclear: ["I cannot read the marked die. Lay it flat in good light, or tell me the roll.",
  "Den markierten Würfel kann ich nicht lesen. Leg ihn flach ins Licht oder nenne mir den Wurf."]
doubt.die_extra: ["There are too many dice. Take the extra one away.", "Hier liegen zu viele Würfel. Nimm den überzähligen weg."]
doubt.house_missing: ["I cannot find the {name} house in the ring. Uncover it.", "Ich finde das Haus ({name}) nicht im Kreis. Mach es frei."]
doubt.house_twice: ["Two houses look {name}. Take one away, or give more light.", "Zwei Häuser sehen {name} aus. Nimm eines weg oder mach mehr Licht."]
doubt.direction: ["I cannot see the prints of the {name} house. Tell me which way its hand faces.",
  "Ich sehe die Abdrücke am Haus ({name}) nicht. Sag mir, wohin seine Hand zeigt."]
doubt.place: ["I cannot read the marked tile. Uncover it, turn it face up, or keep glare off it.",
  "Das markierte Kärtchen kann ich nicht lesen. Mach es frei, dreh es um oder vermeide Spiegelungen."]
doubt.gap: ["At the mark a tile is missing or covered. Take hands away, or fill the gap.",
  "An der Markierung fehlt ein Kärtchen oder ist verdeckt. Nehmt die Hände weg oder füllt die Lücke."]
doubt.behind_house: ["The {name} house hides the marked place. Pull its tile towards the middle, or raise the camera.",
  "Das Haus ({name}) verdeckt die markierte Stelle. Zieh das Kärtchen zur Mitte oder halte die Kamera höher."]
doubt.switch_colour: ["I do not know which colour this switch changes to. Add it to the switch's label.",
  "Ich weiß nicht, zu welcher Farbe dieser Spur-Wechsel führt. Trage sie bei ihm ein."]
doubt.hidden: ["I cannot read everything. Please clear the marked places.", "Ich kann nicht alles lesen. Bitte macht die markierten Stellen frei."]
