sha256: 494dd11775c036176f8cd0151dfc2e9699e76c29a8dba698765ffdbd21387aa7
commit: c001f0f
data: 138 rendered drills with no races in them, and 1,000 sketched ones
seed: 0
steps: 9000
start: random weights
validation: {slaps found by eye alone: 0.5703, gentle touches found: 0.7428, other moments taken for a slap: 0.0074,
  'a slap''s time off by, in seconds': 0.0169}
