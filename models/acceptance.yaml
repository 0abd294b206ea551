sha256: 19fe1eab28fcbe19d8c1c426d171d96d9c58ef7aeafe50f621bedda965b4622b
seed: 0
steps: 3000
start: random weights
validation: {taught pieces named: 0.6953, taught pieces misnamed: 0.0022, untaught pieces named: 0.0086}
