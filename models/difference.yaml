sha256: 174619e4a0f7d01ba0bfe26686c88c0caedb1f4768d3fa55584104512cc8fc4b
seed: 0
steps: 7000
start: random weights
validation: {same pictures passed: 0.7717, look-alikes told apart: 0.9418}
