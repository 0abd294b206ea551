sha256: 931dc001496e93c6d9b43fdbefcec81dcb1c2c2dfb686cd8e9b43e3f94bbd421
commit: b47fa84
seed: 0
steps: 3000
start: the weights of commit f18d120
validation: {tiles found: 0.9731, dies found: 0.9704, houses found: 0.9137, sure proposals that are such a piece: 0.9404}
