sha256: c14428488817c04b73958cff00ffbbb3713f1a0fd44ca919377a0c6587531207
seed: 0
steps: 12000
start: random weights
validation: {same pictures passed: 0.8777, look-alikes told apart: 0.9584}
