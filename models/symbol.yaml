sha256: 637402eed5864870294a388315acd0fcc4b012af8dacf65d218918eb22bcea73
commit: 56f5173
seed: 0
steps: 24000
start: random weights
validation: {taught faces known: 0.8202, untaught faces refused: 0.7396}
