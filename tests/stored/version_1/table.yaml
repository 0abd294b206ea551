format: referee-table
version: 1
camera: null
size: [1920, 1080]
grade: good
tile_px: 87.5
tilt_deg: 11.2
table_colour: [0.392, 0.322, 0.287]
plane: [0.00106031, 5.61942e-06, -1.0, 5.61942e-06, 0.00107738, -0.579928, 1.66373e-06,
  1.03093e-05, 0.0860046]
players:
- {name: Anna, hour: 6.0}
- {name: Ben, hour: 10.0}
- {name: Cem, hour: 2.0}
hands: {blue: cw, green: cw, red: cw}
