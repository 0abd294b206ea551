sha256: 560f63005577808a430e2e918e82c23827f0bcfc6103f7f4156f4b5f0e1ec84c
commit: d2310a0
data: 52 shards of contact, fingerprint b4778e3a17
seed: 0
steps: 9000
start: random weights
validation: {slaps found by eye alone: 0.6735, gentle touches found: 0.7561, other moments taken for a slap: 0.0046,
  'a slap''s time off by, in seconds': 0.0142}
