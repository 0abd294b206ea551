sha256: 469b6ff5b1e53ac209105228f1bf268b280dfdfd44361e1fcfefa864795cf716
commit: 42f2da5
seed: 0
steps: 30000
start: the weights of commit 0c176b5
validation: {'silhouette, intersection over union': 0.9463, 'error of the ground point, in radii': 0.1372,
  pixels taken for paint that are: 0.9244, houses known: 0.9576, other things taken for houses: 0.0294,
  'prints, intersection over union': 0.8071, pixels of prints that face the wrong way: 0.0212}
