# What the referee says about hands, tiles that are carried off, and a picture of no use, as [English, German].
goes_back: [That tile goes back, Das Kärtchen muss zurück]
put_back: ["{name}, put it back in the ring.", "{name}, leg es wieder in den Kreis."]
hand_over: ["{name}, that tile belongs to {winner}.", "{name}, das Kärtchen gehört {winner}."]
no_call_seen: [The thief had vanished, Der Dieb war spurlos verschwunden]
who_called: ["Who called?", "Wer hat gerufen?"]
not_seen: [I am not quite sure, Ich bin mir nicht ganz sicher]
touched_first: ["Did {name} slap the thief first?", "Hat {name} zuerst auf den Dieb geschlagen?"]
touched_wrongly: ["Did {name} slap a wrong tile before that?", "Hat {name} vorher auf ein falsches Kärtchen geschlagen?"]
waits.drawn: ["A tile has been drawn.", "Jemand hat ein Kärtchen gezogen."]
step_was.drawn: ["the tile that {name} drew in round {round}", "das gezogene Kärtchen von {name} in Runde {round}"]
who_was_first: ["Whoever was first takes the tile.", "Wer zuerst da war, nimmt das Kärtchen."]
advice.stack_unseen: ["I cannot tell yet where the stack is. It should lie face down beside the ring, in the picture.",
  "Ich weiß noch nicht, wo der Stapel ist. Er soll verdeckt neben dem Kreis liegen, gut im Bild."]

camera.shaky: ["The picture shakes too much. Stand the camera on something firm, away from the table if you can.",
  "Das Bild wackelt zu stark. Stell die Kamera fest hin, am besten nicht auf den Spieltisch."]
camera.blurred: ["The picture is blurred. Wipe the lens, and switch off background blur or portrait mode.",
  "Das Bild ist unscharf. Wisch die Linse ab und schalte den Porträtmodus oder die Hintergrund-Unschärfe aus."]
camera.colourless: ["The picture has no colour. Switch on a lamp, or switch off the camera's night mode.",
  "Das Bild hat keine Farbe. Mach Licht oder schalte den Nachtmodus der Kamera aus."]
