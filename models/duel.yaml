sha256: da7486181ebb092a536fccfcf288dde9a2da36cec662d89feeabfa032623c6c3
seed: 0
steps: 10000
start: random weights
validation: {close duels won by the right picture: 0.9473}
