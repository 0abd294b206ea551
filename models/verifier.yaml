sha256: 84c60aa71db57b8b8958823b4dc8de5357fd5e720054baa6513f89c40d57bf88
commit: c905e23
data: 38 shards of trials, fingerprint f6d68af441
seed: 0
steps: 9000
start: random weights
validation: {right picture first: 0.9483, taught pieces named: 0.746, taught pieces misnamed: 0.0,
  untaught pieces named: 0.0}
