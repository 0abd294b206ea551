sha256: d9950d4953a108084460d651ffbf5bd9cd69468e63dadf1db39c6121a0b5e5c9
seed: 0
steps: 3000
start: random weights
validation: {taught pieces named: 0.7204, taught pieces misnamed: 0.0, untaught pieces named: 0.0351}
