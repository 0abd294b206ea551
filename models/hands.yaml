sha256: 0358c2bf21e5bc5939884e02a8c8c292bd230a06a843702cc89ae631ab740832
seed: 0
steps: 0
start: the weights of commit 1a85553
validation: {hands found: 0.9456, pixels told rightly: 0.9872}
