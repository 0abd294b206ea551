sha256: 7be6c01b0be4e5a3d21dd177d2daa64078e5c4ba91d1330ccd652b4dca1b04de
seed: 0
steps: 3000
start: random weights
validation: {taught pieces named: 0.6241, taught pieces misnamed: 0.0007, untaught pieces named: 0.0126}
