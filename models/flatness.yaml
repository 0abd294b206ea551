sha256: cf810f8e83c51f01e208c9066cf8cad0deee118f70e1a99c9faaa1bf15616e36
seed: 0
steps: 10000
start: random weights
validation: {flat hands surely flat: 0.6179, others surely flat: 0.0099}
