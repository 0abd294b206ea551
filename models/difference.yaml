sha256: 987936cb08e4fe7e399c1998bbb74239e6216beee04228cd58bb6cd965f5c986
seed: 0
steps: 7000
start: random weights
validation: {same pictures passed: 0.8861, look-alikes told apart: 0.9448}
