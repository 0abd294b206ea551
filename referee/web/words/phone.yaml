# Words for phones, as [English, German].
phone.can: ["A phone can be the camera, take photos, or be a player's call button. It needs no app.",
  "Ein Handy kann die Kamera sein, Fotos machen oder der Rufknopf eines Spielers sein. Ganz ohne App."]
phone.off: ["No phone can get in until you let it. If the computer then asks whether Python may use the network, allow it.",
  "Handys können sich erst verbinden, wenn du sie hereinlässt. Fragt der Computer dann, ob Python ins Netzwerk darf, erlaube es."]
phone.open: [Let phones in, Handys hereinlassen]
phone.close: [Lock phones out, Handys aussperren]
phone.as_camera: [Phone as the camera, Handy als Kamera]
phone.as_button: [As a call button, Als Rufknopf]
phone.as_page: [For photos, Für Fotos]
phone.release: [Back to the computer's camera, Zurück zur Kamera des Computers]
phone.remembered: ["Phones that get in by their bookmark: {count}. Locking out forgets them.",
  "Handys, bei denen das Lesezeichen reicht: {count}. Nach dem Aussperren müssen sie neu scannen."]
phone.scan: [Scan this with a phone in the same Wi-Fi., Scanne den Code mit einem Handy im selben WLAN.]
phone.scan_or_bookmark: ["Open the bookmark on your phone, or scan this.", "Öffne am Handy das Lesezeichen oder scanne den Code."]
phone.bookmark: ["Bookmark the page on the phone. Next time that will do.", "Setze am Handy ein Lesezeichen. Das reicht beim nächsten Mal."]
phone.firewall: ["If the computer asks whether Python may use the network, allow it.", "Fragt der Computer, ob Python ins Netzwerk darf, erlaube es."]
phone.stuck: ["The phone does not get through?", "Das Handy kommt nicht durch?"]
phone.stuck.text: ["Both must be in the same Wi-Fi, not a guests' one, and without a VPN.", "Beide müssen im selben WLAN sein, nicht im Gast-WLAN und ohne VPN."]
phone.firewall.win32: ["Windows asks only once, and Cancel blocks for good. Search the Start menu for „Allow an app through Windows Firewall“, choose „Change settings“, and tick Python for your network.",
  "Windows fragt nur einmal, und „Abbrechen“ sperrt dauerhaft. Suche im Startmenü „Apps durch die Windows-Firewall kommunizieren lassen“, klicke auf „Einstellungen ändern“ und setze bei Python die Haken für dein Netzwerk."]
phone.firewall.darwin: ["Under System Settings, Network, Firewall, Options, allow incoming connections for Python.",
  "Erlaube unter Systemeinstellungen, Netzwerk, Firewall, Optionen eingehende Verbindungen für Python."]
phone.firewall.linux: ["A firewall such as ufw must let in the port that the code's address names.", "Eine Firewall wie ufw muss den Port aus der Adresse des Codes durchlassen."]
phone.other_address: [Try another address, Andere Adresse versuchen]
phone.streaming: [A phone is the camera now., Jetzt ist ein Handy die Kamera.]
phone.warning: [The phone warns you once, Das Handy warnt einmal]
phone.warning.text: ["It does not know this computer yet. Go on only if the address is {host}.",
  "Es kennt diesen Computer noch nicht. Mach nur weiter, wenn die Adresse {host} ist."]
phone.not_private: [Connection is not private, Verbindung ist nicht privat]
phone.android.1: [Advanced, Erweitert]
phone.android.2: ["Proceed to …", "Weiter zu …"]
phone.iphone.1: [Show Details, Details einblenden]
phone.iphone.2: [visit this website, öffne diese Website]
phone.allow: [Allow the camera, Kamera erlauben]
phone.where: ["Where does the camera go?", "Wohin mit der Kamera?"]
phone.where.text: ["Sideways, with the whole ring and the stack in the picture. Higher is better.",
  "Quer, mit dem ganzen Kreis und dem Stapel im Bild. Höher ist besser."]

place.lamp: [Phone tied to a lamp that is off, Handy an einer ausgeschalteten Lampe]
place.shelf: [Phone on a shelf, Handy auf einem Regal]
place.boxes: [Phone on a stack of boxes, Handy auf einem Stapel Kartons]
place.laptop: ["Laptop on books, lid tilted (1080p)", "Laptop auf Büchern, Deckel geneigt (1080p)"]

filming.keep: ["Leave this page open and plug the phone in. The picture goes only to your computer.",
  "Lass diese Seite offen und steck das Ladekabel ein. Das Bild geht nur an deinen Computer."]
filming.sideways: [Turn the phone sideways., Dreh das Handy quer.]
filming.asks: [A game is running., Gerade läuft ein Spiel.]
filming.asks.text: ["Another camera is filming it. Should this phone take its place?", "Eine andere Kamera filmt es. Soll dieses Handy sie ablösen?"]
filming.slow_phone: ["This phone is slow, so I send fewer pictures. Turn off its power saving.", "Das Handy kommt nicht nach, darum sende ich weniger Bilder. Schalte den Stromsparmodus aus."]
filming.slow_computer: ["The computer is busy, so I send fewer pictures. Close other programs and plug it in.",
  "Der Computer kommt nicht nach, darum sende ich weniger Bilder. Schließe andere Programme und steck sein Ladekabel ein."]
filming.slow_transfer: ["The pictures take long to arrive. Check the Wi-Fi, and close other programs on the computer.",
  "Die Bilder kommen nur langsam an. Prüfe das WLAN und schließe am Computer andere Programme."]
filming.insecure: [The camera needs the address from the QR code. Scan it on the computer., Die Kamera braucht die Adresse aus dem QR-Code. Scanne ihn am Computer.]
filming.denied: ["The camera is not allowed. Allow it in this page's settings, beside the address.",
  "Die Kamera ist nicht erlaubt. Erlaube sie in den Einstellungen dieser Seite, neben der Adresse."]
filming.failed: [The camera does not start. Close other apps that use it., "Die Kamera startet nicht. Schließe andere Apps, die sie benutzen."]
filming.replaced: [Another camera is in use., Gerade filmt eine andere Kamera.]
filming.take_over: [Film with this phone, Mit diesem Handy filmen]
filming.offline: ["I cannot reach the computer. I keep trying; check the Wi-Fi.", "Ich erreiche den Computer nicht. Ich versuche es weiter; prüfe das WLAN."]
filming.scan_again: [This code is old. Scan the new one on the computer., Dieser Code ist alt. Scanne den neuen am Computer.]
filming.photos: [Take photos instead, Stattdessen Fotos machen]

error.scan_again: ["Please scan the QR code on the computer again. It is under „Use a phone“.",
  "Bitte scanne den QR-Code am Computer noch einmal. Du findest ihn unter „Handy benutzen“."]
phone.no_network: [This computer is in no network., Dieser Computer ist in keinem Netzwerk.]
