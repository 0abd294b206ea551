sha256: 3b55f914fcb71b31755b2b6ba26110926701c294d45489b7d2869ec26a3d966e
seed: 0
steps: 3000
start: random weights
validation: {taught pieces named: 0.718, taught pieces misnamed: 0.0, untaught pieces named: 0.0374}
