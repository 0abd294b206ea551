sha256: bf49b7ef1cc65396740775dac3e97e8120faa6ba78eea426fdb46b72e315a661
seed: 0
steps: 11000
start: the weights of commit 1a85553
validation: {'tile outline, intersection over union': 0.8762, 'die outline, intersection over union': 0.9126,
  'house outline, intersection over union': 0.8943, kind right: 0.9411}
