# What the command line and the window say, as [English, German].
keys: ["1-6 call    H hint    Space answer    U Y undo, redo    Tab + - score    V void    R replay    E end    N new    Q quit",
  "1-6 Ruf    H Tipp    Leertaste Lösung    U Y zurück, vor    Tab + - Punkte    V ungültig    R Zeitlupe    E Ende    N neu    Q schließen"]
keys.choose: ["Press the player's number, W for a wrong slap, or 0 to let it go.", "Nummer des Spielers drücken, W für falsch oder 0 für ungültig."]
keys.later: ["Decide it once this round is over.", "Entscheidet das nach dieser Runde."]
keys.hands: ["Click a house to turn its arrow, then press Enter.", "Klicke auf ein Haus, um seinen Pfeil zu drehen. Drücke dann Enter."]
keys.calibrate: ["Click at the edge where each player sits. Click a house to turn its arrow to the hand side. Enter saves.",
  "Klicke am Rand auf jeden Sitzplatz. Ein Klick aufs Haus dreht den Pfeil zur Hand-Seite. Enter speichert."]
video_written: ["The video with the verdicts is {path}", "Das Video mit meinen Entscheidungen liegt unter {path}"]
report_written: ["Written to {path}. It holds the photo, your box's pictures and what was read. Nothing was sent.",
  "Gespeichert in {path}. Darin sind das Foto, die Bilder deines Spiels und das Ergebnis. Nichts wurde gesendet."]
report_agrees: ["That is what the report expects.", "Das erwartet auch der Bericht."]
report_differs: ["The report expects another answer.", "Der Bericht erwartet etwas anderes."]
serving: ["The referee is at {url} (Ctrl-C stops it)", "Der Schiedsrichter ist unter {url} (Strg-C beendet ihn)"]
serving_lan: ["On a phone, scan the code or open {url}", "Am Handy den Code scannen oder {url} öffnen"]
