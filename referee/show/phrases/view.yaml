# The camera's faults, and advice on the view, as [English, German].
opening_camera: ["opening camera {name} ...", "Kamera {name} wird geöffnet ..."]
profile_saved: ["Tiles are {tile} pixels wide and the camera tilts {tilt} degrees. Saved in {path}",
  "Die Kärtchen sind {tile} Pixel breit, die Kamera ist {tilt} Grad geneigt. Gespeichert in {path}"]

camera.missing: ["No such camera was found. Plug it in, or use a phone as the camera.", "Ich finde die Kamera nicht. Steck sie ein oder nimm ein Handy als Kamera."]
camera.busy: ["The camera is busy. Close other programs that use it.", "Die Kamera ist belegt. Schließe andere Programme, die sie benutzen."]
camera.denied: ["The camera may not be used. Allow it in the privacy settings (on Linux, join the group video).",
  "Die Kamera ist gesperrt. Erlaube sie in den Datenschutz-Einstellungen (Linux: Gruppe video)."]
camera.unreachable: ["The stream cannot be reached. Check the address and the phone's app.", "Ich erreiche die Kamera im Netzwerk nicht. Prüfe die Adresse und die App am Handy."]
camera.black: ["The picture is black. Open the camera's cover or switch on a lamp.", "Das Bild ist schwarz. Öffne die Abdeckung der Kamera oder mach Licht."]
camera.frozen: ["The picture is frozen. I am reconnecting; the score is kept.", "Das Bild steht. Ich verbinde neu; der Spielstand bleibt."]
camera.lost: ["The camera is unplugged or silent. I am reconnecting; the score is kept.", "Die Kamera schickt kein Bild mehr. Prüfe das Kabel; der Spielstand bleibt."]
camera.phone_locked: ["The phone is locked or shows another page. Bring its camera page back; the score is kept.",
  "Das Handy ist gesperrt oder zeigt eine andere Seite. Hol seine Kamera-Seite zurück; der Spielstand bleibt."]
camera.phone_gone: ["The phone is not connected. Check its Wi-Fi and its camera page; the score is kept.",
  "Das Handy ist nicht verbunden. Prüfe sein WLAN und seine Kamera-Seite; der Spielstand bleibt."]
camera.filming: [This phone is filming the game., Dieses Handy filmt das Spiel.]
camera.asking: ["Waiting for permission to use the camera. Answer the question, or allow it in the privacy settings.",
  "Ich warte auf die Erlaubnis für die Kamera. Beantworte die Frage oder erlaube sie in den Datenschutz-Einstellungen."]
camera.back: [The camera is back., Die Kamera ist wieder da.]

grade.good: [The view is good., Die Sicht ist gut.]
grade.fair: [The view will do., Die Sicht reicht aus.]
grade.poor: [The view is poor., Die Sicht ist schlecht.]
grade.ask: [I cannot see every house's hand., Ich sehe nicht an jedem Haus die Hand.]
ask_hand_side: ["At each house with a “?”, tap the tile on the side of its hand.", "Tippe bei jedem Haus mit „?“ auf das Kärtchen, das auf der Seite mit der Hand liegt."]

advice.asks_later: [I will ask for it when the game begins., "Ich frage danach, wenn das Spiel beginnt."]
advice.no_tiles: ["I see no tiles: lay out the ring under the camera.", "Ich sehe keine Kärtchen: Leg sie unter der Kamera im Kreis aus."]
advice.no_ring: ["I do not see a ring yet. All of it must be in the picture, with its houses.", "Ich sehe noch keinen Kreis. Er muss ganz im Bild sein, mit den Häusern."]
advice.no_houses: ["I do not see three houses in the ring.", "Ich sehe nicht alle drei Häuser im Kreis."]
advice.no_dice: ["Put all three dice inside the ring, a little apart.", "Leg alle drei Würfel in den Kreis, mit etwas Abstand."]
advice.unread_dice: ["I cannot read every die: throw them again, or add light.", "Ich kann nicht jeden Würfel lesen: Würfle noch einmal oder mach mehr Licht."]
advice.small_dice: ["The dice are too small in the picture: move the camera closer.", "Die Würfel sind im Bild zu klein: Rück die Kamera näher."]
advice.no_stack: ["Lay the stack face down beside the ring. If it is there already, tap it in the picture.",
  "Leg den Stapel verdeckt neben den Kreis. Liegt er schon da? Dann tippe ihn im Bild an."]
advice.colourless: ["The picture has no colour: add light, and switch off the camera's night mode.", "Das Bild hat keine Farben: Mach mehr Licht und schalte den Nachtmodus der Kamera aus."]
advice.far_small: ["The far tiles are too small: raise the camera.", "Die hinteren Kärtchen sind zu klein: Stell die Kamera höher."]
advice.small: ["The tiles are too small: move the camera closer.", "Die Kärtchen sind zu klein: Rück die Kamera näher."]
advice.steep: ["Houses may hide tiles: raise the camera.", "Häuser können Kärtchen verdecken: Stell die Kamera höher."]
advice.dark: ["It is too dark: switch on a lamp.", "Es ist zu dunkel: Mach Licht."]
advice.blurred: ["The picture is blurred: focus, or wipe the lens.", "Das Bild ist unscharf: Stell scharf oder putz die Linse."]
advice.cut_off: ["The ring runs out of the picture: move the camera back.", "Der Kreis ragt aus dem Bild: Rück die Kamera weiter weg."]
advice.tight: ["Hands on the outermost tiles run out of the picture: move the camera back a little.",
  "Am Rand wären eure Hände nicht ganz im Bild: Rück die Kamera etwas weiter weg."]
advice.stack_at_edge: ["A hand on the stack runs out of the picture: put the stack farther inside, or move the camera back.",
  "Der Stapel liegt zu nah am Bildrand: Leg ihn näher an den Kreis oder rück die Kamera weiter weg."]
advice.slow: ["The camera gives few pictures a second, so quick slaps may be missed: add light, and try another USB port or better Wi-Fi.",
  "Das Bild ruckelt, darum kann ich schnelle Hände übersehen: Mach mehr Licht, und prüfe Kabel oder WLAN."]
advice.hidden: ["A house hides a tile: pull the one marked yellow away from it until all of it shows.",
  "Ein Haus verdeckt ein Kärtchen: Zieh das gelb markierte vom Haus weg, bis es ganz zu sehen ist."]
advice.unread: ["I cannot read every tile of the ring. Is one covered or missing?", "Ich kann nicht jedes Kärtchen im Kreis lesen. Liegt etwas darauf, oder fehlt eines?"]
advice.glare_left: ["Glare on the left: move the lamp or the camera.", "Links im Bild spiegelt es: Verschieb die Lampe oder die Kamera."]
advice.glare_right: ["Glare on the right: move the lamp or the camera.", "Rechts im Bild spiegelt es: Verschieb die Lampe oder die Kamera."]
advice.glare_top: ["Glare at the top: move the lamp or the camera.", "Oben im Bild spiegelt es: Verschieb die Lampe oder die Kamera."]
advice.glare_bottom: ["Glare at the bottom: move the lamp or the camera.", "Unten im Bild spiegelt es: Verschieb die Lampe oder die Kamera."]
advice.other_camera: ["The table was set up with another camera: check that everyone's seat is right.",
  "Der Tisch wurde mit einer anderen Kamera eingerichtet: Schau nach, ob die Sitzplätze noch stimmen."]
advice.other_place: ["The camera stood somewhere else last time: check that everyone's seat is right.",
  "Die Kamera stand beim letzten Mal woanders: Schau nach, ob die Sitzplätze noch stimmen."]

camera.unplayable: ["The video cannot be played. Start the referee with another one.", "Das Video lässt sich nicht abspielen. Starte den Schiedsrichter mit einem anderen."]
