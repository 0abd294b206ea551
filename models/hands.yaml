sha256: 39bfec5b78c3f19e64c0ffe34ffd4fbe43c098edb45514d80dce1a538d60ac2e
commit: c001f0f
data: 24 shards of hands, fingerprint 9c6baea9cb
seed: 0
steps: 5000
start: the file with sha256 81162298ffc7430f4e0491fa912fbd60355863900b244c01d03b2a6670715cce
validation: {'knuckles off by, in pixels': 5.1661, 'fingers off by, in pixels': 12.1098,
  'palm off by, as a share': 0.1557, lift told rightly: 0.6471, hands found: 0.9283,
  pixels told rightly: 0.9818}
