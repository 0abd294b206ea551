sha256: 40cc5e7e4d4fbdc1f944c565c198d19e00208b2e1d1dfc19ed279751acf6a18b
seed: 0
steps: 3000
start: random weights
validation: {taught pieces named: 0.6754, taught pieces misnamed: 0.0005, untaught pieces named: 0.0138}
