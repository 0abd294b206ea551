sha256: cfa52dfa5ea91c50f36521096580369fd8cd66f68b0930dd5500dac986ae8143
commit: a7ac608
seed: 0
steps: 12000
start: timm/resnet18.a1_in1k
validation: {'tops, intersection over union': 0.9034, dice known: 0.9928, other things taken for dice: 0.023}
