format: referee-box
version: 2
name: Omas Häfen-Spiel (groß)
pieces:
- kind: thief
  gems: [red]
  features: [cap]
  picture: pictures/4cc4ede41abdc7fb.jpg
  outline: [111.5, 111.5, 60.456, 1.658, -2.43, 57.484, 1.0]
- kind: die
  die: start
  house: red
  print: hand
  picture: pictures/1c27de295a240708.jpg
  outline: [95.5, 95.5, 51.166, 6.38, -7.14, 50.932, 0.941]
  added: '2026-12-25T12:00:00+00:00'
