sha256: 8a266d2da61a379028348d6954217de2ff8bee936e195bfa82d6f18ba89ae156
seed: 0
steps: 7000
start: random weights
validation: {right picture first: 0.9151, right picture among the first four: 0.9849}
