sha256: 84c57ec92a45967f1519e59af94169d136cf21a50750d4d750efb555c19fd12a
seed: 0
steps: 5000
start: random weights
validation: {close duels won by the right picture: 0.9164}
