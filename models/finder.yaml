sha256: c108ad79255bc9bafb84751b275e67f14eccf205551505d4df975fc5c8758945
seed: 0
steps: 3000
start: the weights of commit 1a85553
validation: {tiles found: 0.9666, dies found: 0.9635, houses found: 0.9156, sure proposals that are such a piece: 0.9425}
