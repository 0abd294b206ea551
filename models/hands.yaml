sha256: 64df9d581b96db1477e8a935b93a12d95261f556b8bf6a936797af0aae3e9f44
seed: 0
steps: 18000
start: the weights of commit 1a85553
validation: {'knuckles off by, in pixels': 4.6161, 'fingers off by, in pixels': 9.5061,
  hands found: 0.9281, pixels told rightly: 0.9887}
