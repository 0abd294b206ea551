sha256: 767da75ca6a33828be8eecfc54906d582d046360a1928907369d4167472bc350
commit: b47fa84
seed: 0
steps: 8000
start: the weights of commit f18d120
validation: {right picture first: 0.8898, right picture among the first four: 0.973}
