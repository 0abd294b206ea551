# What the server says about the roster, as [English, German].
roster.unsaved: ["I cannot save the players ({cause}). I remember them until I am closed.",
  "Ich kann die Spieler nicht speichern ({cause}). Ich merke sie mir, bis ich beendet werde."]
