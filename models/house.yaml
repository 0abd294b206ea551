sha256: 3c9e98d0def4af8ce21b5c5f8845f25910004115f9f071087c73f20b0d71d444
seed: 0
steps: 10000
start: the weights of commit cbddb5a
validation: {pixels taken for paint that are: 0.9136, houses known: 0.9518, other things taken for houses: 0.0206,
  'prints, intersection over union': 0.808, pixels of prints that face the wrong way: 0.019}
