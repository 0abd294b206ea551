format: referee-box
version: 1
pieces:
- kind: thief
  gems: [red]
  features: [cap]
  picture: pictures/4cc4ede41abdc7fb.jpg
  outline: [111.5, 111.5, 60.456, 1.658, -2.43, 57.484, 1.0]
- kind: switch
  gems: [red]
  to: blue
  picture: pictures/e334aa8104cd2484.jpg
  outline: [111.5, 111.5, 58.859, -13.949, 14.166, 57.819, 1.0]
- kind: subway
  gems: [red]
  picture: pictures/c3ead0998398d1b9.jpg
  outline: [111.5, 111.5, 58.075, -12.42, 9.958, 58.393, 1.0]
- kind: die
  die: start
  house: red
  print: hand
  picture: pictures/1c27de295a240708.jpg
  outline: [95.5, 95.5, 51.166, 6.38, -7.14, 50.932, 0.941]
- kind: die
  die: gem
  gem: red
  picture: pictures/daa5f77faf5f1fe9.jpg
  outline: [95.0, 95.0, 50.695, 7.067, -6.688, 51.082, 0.997]
- kind: die
  die: feature
  feature: cap
  picture: pictures/9938918991fdc410.jpg
  outline: [94.0, 94.0, 50.721, -0.885, 1.418, 50.863, 0.952]
- kind: house
  colour: red
  picture: pictures/7b3b3914bc7878da.jpg
  outline: [111.5, 111.5, 45.011, 27.494, -22.633, 53.935, 0.92]
  paint: [0.173, 0.188, 0.675]
  hand_way: [0.453, 0.892]
  prints:
  - print: hand
    outline: [117.106, 124.519, 15.916, 1.216, -0.271, 18.034, 0.338]
  - print: foot
    outline: [92.635, 74.485, 11.763, 1.324, -0.88, 10.109, 0.096]
