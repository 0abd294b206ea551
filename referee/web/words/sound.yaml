# Words for the microphone and the voice, as [English, German].
microphone.why: ["May I listen? Then I hear who slaps first. The sound goes only to your computer and is not stored.",
  "Darf ich mithören? Dann höre ich, wer zuerst draufschlägt. Der Ton geht nur an deinen Computer und wird nicht gespeichert."]
microphone.yes: ["Yes, listen", "Ja, hör mit"]
microphone.no: ["No, thanks", "Nein, danke"]
microphone.on: [I am listening, Ich höre mit]
microphone.starting: ["Microphone ...", "Mikrofon ..."]
microphone.off: [Microphone off, Mikrofon aus]
microphone.camera: [The phone is listening., Das Handy hört mit.]
microphone.page: [Another device is listening., Ein anderes Gerät hört mit.]
microphone.denied: ["The browser blocks the microphone; allow it beside the address. I can do without it too.",
  "Der Browser sperrt das Mikrofon. Erlaube es neben der Adresszeile. Es geht aber auch ohne."]
microphone.failed: [The microphone does not start. I can do without it., Das Mikrofon startet nicht. Es geht aber auch ohne.]

voice.sentence: ["Hello, I am your referee. Can you hear me?", "Hallo, ich bin euer Schiedsrichter. Könnt ihr mich hören?"]
voice.ask: ["Can you hear me? If not, turn the volume up.", "Könnt ihr mich hören? Wenn nicht, stell den Ton lauter."]
voice.ask_phone: ["I speak through the phone. Can you hear me? If not, turn it up.", "Ich spreche über das Handy. Könnt ihr mich hören? Wenn nicht, stell es lauter."]
voice.heard: [We hear you, Wir hören dich]
voice.again: [Say it again, Noch einmal sagen]
voice.muted: [The sound is off., Der Ton ist aus.]
voice.unmute: [Turn the sound on, Ton einschalten]
voice.none: [I have no English voice here., Mir fehlt hier eine deutsche Stimme.]
voice.lend: ["Connect a phone and tap its screen once: then I speak through it.", "Verbinde ein Handy und tippe einmal auf seinen Bildschirm. Dann spreche ich über das Handy."]
voice.offer: [Speak through this phone, Über dieses Handy sprechen]
voice.get.windows: ["Or add a voice: Settings, Time & language, Speech, Add voices, English. Then restart the browser.",
  "Oder hol eine Stimme: Einstellungen, Zeit und Sprache, Spracherkennung, Stimmen hinzufügen, Deutsch. Starte dann den Browser neu."]
voice.get.mac: ["Or add a voice: System Settings, Accessibility, Spoken Content, System voice. Then restart the browser.",
  "Oder hol eine Stimme: Systemeinstellungen, Bedienungshilfen, Gesprochene Inhalte, Systemstimme. Starte dann den Browser neu."]
voice.get.linux: ["Or install speech-dispatcher and espeak-ng, and open this page in Firefox.",
  "Oder installiere speech-dispatcher und espeak-ng und öffne diese Seite in Firefox."]
voice.get.android: ["Or add a voice: search the settings for text-to-speech, and install English.",
  "Oder hol eine Stimme: Suche in den Einstellungen nach „Sprachausgabe“ und installiere Deutsch."]
voice.get.iphone: ["Or add a voice: Settings, Accessibility, Spoken Content, Voices.",
  "Oder hol eine Stimme: Einstellungen, Bedienungshilfen, Gesprochene Inhalte, Stimmen."]
