sha256: 6d95fa89112b96f7288738dcf3ddafe5a4878f000dc2c03968c1ea89f36631f3
commit: 79d042f-dirty
data: 13 shards of motifs, fingerprint 4be1996a65
seed: 0
steps: 2500
start: random
validation: {cap right: 0.9361, stripes right: 0.9709, boots right: 0.956, upright right: 0.9946,
  kind right: 0.9957, shape right: 0.944}
