sha256: 379806232209b175d501ca0f709993988193f37883f1b11ea0d16d6761d7226b
seed: 0
steps: 3000
start: random weights
validation: {taught pieces named: 0.7246, taught pieces misnamed: 0.001, untaught pieces named: 0.0057}
