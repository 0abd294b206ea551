sha256: 2307d1b33b62ef0967c3e0910a209257a4285573af74cd2fdd7498951a607ace
commit: b47fa84
seed: 0
steps: 11000
start: the weights of commit f18d120
validation: {'tile outline, intersection over union': 0.8687, 'die outline, intersection over union': 0.9057,
  'house outline, intersection over union': 0.8968, kind right: 0.9224}
