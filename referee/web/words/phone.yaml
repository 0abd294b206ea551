# Words for phones, as [English, German].
phone.can: ["A phone can be the camera, take photos, or be a player's call button. It needs no app.",
  "Ein Handy kann die Kamera sein, Fotos machen oder der Ruf-Knopf eines Spielers sein. Ganz ohne App."]
phone.off: ["Phones are locked out for now. If the computer asks whether to allow the network, say yes.",
  "Handys sind gerade ausgesperrt. Wenn der Computer fragt, ob er das Netzwerk erlauben soll, sag Ja."]
phone.open: [Let phones in, Handys hereinlassen]
phone.close: [Lock phones out, Handys aussperren]
phone.as_camera: [Phone as the camera, Handy als Kamera]
phone.as_page: [For photos and calls, Für Fotos und Rufe]
phone.scan: [Scan this with a phone in the same Wi-Fi., Scanne das mit einem Handy im selben WLAN.]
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
filming.slow: ["The Wi-Fi is slow, so I send fewer pictures.", "Das WLAN ist langsam, darum sende ich weniger Bilder."]
filming.insecure: [The camera needs the address from the QR code. Scan it on the computer., Die Kamera braucht die Adresse aus dem QR-Code. Scanne ihn am Computer.]
filming.denied: ["The camera is not allowed. Allow it in this page's settings, beside the address.",
  "Die Kamera ist nicht erlaubt. Erlaube sie in den Einstellungen dieser Seite, neben der Adresse."]
filming.failed: [The camera does not start. Close other apps that use it., "Die Kamera startet nicht. Schließe andere Apps, die sie benutzen."]
filming.replaced: [Another camera is in use., Gerade filmt eine andere Kamera.]
filming.take_over: [Film with this phone, Mit diesem Handy filmen]
filming.offline: ["I cannot reach the computer. I keep trying; check the Wi-Fi.", "Ich erreiche den Computer nicht. Ich versuche es weiter; prüfe das WLAN."]
filming.scan_again: [This code is old. Scan the new one on the computer., Dieser Code ist alt. Scanne den neuen am Computer.]
filming.photos: [Take photos instead, Stattdessen Fotos machen]

phone.no_network: [This computer is in no network., Dieser Computer ist in keinem Netzwerk.]
