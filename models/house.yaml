sha256: 3c696da9a73dfd613d5e37ecf3d8cee4f3dc0daed60ab6f7d9b092128c0f572c
seed: 0
steps: 8000
start: random weights
validation: {houses known: 0.9536, other things taken for houses: 0.0426, 'prints, intersection over union': 0.8166,
  pixels of prints that face the wrong way: 0.0188}
