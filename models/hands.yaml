sha256: 81162298ffc7430f4e0491fa912fbd60355863900b244c01d03b2a6670715cce
seed: 0
steps: 6000
start: the weights of commit 63a4de6
validation: {'knuckles off by, in pixels': 5.5513, 'fingers off by, in pixels': 11.001,
  hands found: 0.9505, pixels told rightly: 0.9863}
