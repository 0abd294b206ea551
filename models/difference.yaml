sha256: c6edf836f493971c198d1fc167a169245ff61320683b847c28409d1ebcd30e41
seed: 0
steps: 12000
start: random weights
validation: {same pictures passed: 0.8697, look-alikes told apart: 0.9724}
