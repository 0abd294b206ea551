format: referee-box
version: 1
pieces:
- kind: thief
  gems: [red]
  features: [cap]
  picture: pictures/4cc4ede41abdc7fb.jpg
  outline: [111.5, 111.5, 60.456, 1.658, -2.43, 57.484, 1.0]
- kind: thief
  gems: [red]
  features: [stripes]
  picture: pictures/8b72c7313b4e3b84.jpg
  outline: [111.5, 111.5, 58.55, -14.669, 13.066, 57.068, 1.0]
- kind: thief
  gems: [red]
  features: [boots]
  picture: pictures/1550da95fdccec85.jpg
  outline: [111.5, 111.5, 60.463, -3.045, 2.859, 58.467, 1.0]
- kind: thief
  gems: [red]
  features: [cap]
  picture: pictures/8997b00effad5c5e.jpg
  outline: [111.5, 111.5, 60.204, -5.969, 6.353, 57.903, 1.0]
- kind: thief
  gems: [red]
  features: [stripes]
  picture: pictures/1333187e61e79ac3.jpg
  outline: [111.5, 111.5, 59.959, -4.373, 6.139, 58.071, 1.0]
- kind: thief
  gems: [red]
  features: [boots]
  picture: pictures/4b98d95e2bd0c206.jpg
  outline: [111.5, 111.5, 59.714, -2.325, 5.052, 57.809, 1.0]
- kind: thief
  gems: [red]
  features: [cap]
  picture: pictures/2c7480fe0ddd60dd.jpg
  outline: [111.5, 111.5, 58.487, -13.665, 11.2, 57.145, 1.0]
- kind: thief
  gems: [red]
  features: [stripes]
  picture: pictures/225a52bc7568d83e.jpg
  outline: [111.5, 111.5, 60.032, -6.476, 5.354, 58.778, 1.0]
- kind: thief
  gems: [red]
  features: [boots]
  picture: pictures/294dd0a7abf8514e.jpg
  outline: [111.5, 111.5, 60.054, -7.653, 7.576, 59.024, 1.0]
- kind: thief
  gems: [red]
  features: [cap]
  picture: pictures/320a1c39c99aeee3.jpg
  outline: [111.5, 111.5, 59.957, 7.76, -7.099, 59.187, 1.0]
- kind: thief
  gems: [red]
  features: [stripes]
  picture: pictures/172ce32f2e247cc3.jpg
  outline: [111.5, 111.5, 60.132, -1.782, 3.265, 58.937, 1.0]
- kind: thief
  gems: [red]
  features: [boots]
  picture: pictures/0c909c0736b5cea3.jpg
  outline: [111.5, 111.5, 59.523, -3.213, 5.743, 58.483, 1.0]
- kind: thief
  gems: [red]
  features: [cap, stripes]
  picture: pictures/466584c921acadbb.jpg
  outline: [111.5, 111.5, 59.025, -7.671, 5.286, 58.962, 1.0]
- kind: thief
  gems: [red]
  features: [boots, cap]
  picture: pictures/14e264e9ac9309f8.jpg
  outline: [111.5, 111.5, 59.63, -8.289, 6.986, 59.043, 1.0]
- kind: thief
  gems: [red]
  features: [boots, stripes]
  picture: pictures/3d4311091b4e611d.jpg
  outline: [111.5, 111.5, 59.873, -8.61, 8.227, 59.473, 1.0]
- kind: thief
  gems: [red]
  features: []
  picture: pictures/25dc078db277f5c4.jpg
  outline: [111.5, 111.5, 60.179, -5.227, 5.597, 60.007, 1.0]
- kind: thief
  gems: [blue]
  features: [cap]
  picture: pictures/aa2ec97bf7961fe5.jpg
  outline: [111.5, 111.5, 59.999, -1.146, 2.406, 59.743, 1.0]
- kind: thief
  gems: [blue]
  features: [stripes]
  picture: pictures/bfa9dd9001b37dbb.jpg
  outline: [111.5, 111.5, 59.389, -2.699, 4.97, 59.161, 1.0]
- kind: thief
  gems: [blue]
  features: [boots]
  picture: pictures/d1cc5e160e85802a.jpg
  outline: [111.5, 111.5, 59.453, -3.017, 1.031, 59.57, 1.0]
- kind: thief
  gems: [blue]
  features: [cap]
  picture: pictures/3cf947b0840bd1ad.jpg
  outline: [111.5, 111.5, 59.104, -6.555, 4.909, 59.681, 1.0]
- kind: thief
  gems: [blue]
  features: [stripes]
  picture: pictures/cc6af51af57953a2.jpg
  outline: [111.5, 111.5, 60.021, -4.521, 4.323, 60.351, 1.0]
- kind: thief
  gems: [blue]
  features: [boots]
  picture: pictures/16dbc0206248cf75.jpg
  outline: [111.5, 111.5, 60.213, -0.879, -0.956, 57.974, 1.0]
- kind: thief
  gems: [blue]
  features: [cap]
  picture: pictures/bad2937bd14af621.jpg
  outline: [111.5, 111.5, 60.349, -3.597, 2.538, 57.97, 1.0]
- kind: thief
  gems: [blue]
  features: [stripes]
  picture: pictures/9451c958827ccd05.jpg
  outline: [111.5, 111.5, 60.209, -6.301, 6.217, 57.878, 1.0]
- kind: thief
  gems: [blue]
  features: [boots]
  picture: pictures/5223517fa110dab1.jpg
  outline: [111.5, 111.5, 60.326, -4.635, 4.996, 58.69, 1.0]
- kind: thief
  gems: [blue]
  features: [cap]
  picture: pictures/19ad3eb62f00f8d8.jpg
  outline: [111.5, 111.5, 60.212, -0.755, 2.361, 58.426, 1.0]
- kind: thief
  gems: [blue]
  features: [stripes]
  picture: pictures/3a6975e353bb665f.jpg
  outline: [111.5, 111.5, 59.739, 4.76, -2.23, 58.145, 1.0]
- kind: thief
  gems: [blue]
  features: [boots]
  picture: pictures/57a4b467dea84110.jpg
  outline: [111.5, 111.5, 59.423, -7.683, 5.249, 58.248, 1.0]
- kind: thief
  gems: [blue]
  features: [cap, stripes]
  picture: pictures/08fb029e2ea8f832.jpg
  outline: [111.552, 111.505, 60.121, -6.575, 5.155, 58.263, 1.0]
- kind: thief
  gems: [blue]
  features: [boots, cap]
  picture: pictures/d52b38c9672667f6.jpg
  outline: [111.5, 111.5, 60.517, -1.032, 0.703, 58.991, 1.0]
- kind: thief
  gems: [blue]
  features: [boots, stripes]
  picture: pictures/700d5779aace987d.jpg
  outline: [111.5, 111.5, 60.048, -6.603, 7.335, 58.556, 1.0]
- kind: thief
  gems: [blue]
  features: []
  picture: pictures/d32f31d8f7e22d64.jpg
  outline: [111.5, 111.5, 59.935, -3.969, 5.4, 59.142, 1.0]
- kind: thief
  gems: [blue, red]
  features: [cap]
  picture: pictures/cba85a71f81fd450.jpg
  outline: [111.5, 111.5, 59.655, 0.974, 1.285, 59.099, 1.0]
- kind: thief
  gems: [blue, red]
  features: [stripes]
  picture: pictures/a999a190735cf1c3.jpg
  outline: [111.5, 111.5, 59.65, -4.427, 2.077, 58.729, 1.0]
- kind: thief
  gems: [blue, red]
  features: [boots]
  picture: pictures/4ddd05338fc9f57c.jpg
  outline: [111.5, 111.5, 59.756, -5.58, 4.089, 59.401, 1.0]
- kind: thief
  gems: [blue, red]
  features: []
  picture: pictures/d93b35796028c56d.jpg
  outline: [111.5, 111.5, 60.472, -2.11, 1.923, 60.251, 1.0]
- kind: switch
  gems: [red]
  to: blue
  picture: pictures/e334aa8104cd2484.jpg
  outline: [111.5, 111.5, 58.859, -13.949, 14.166, 57.819, 1.0]
- kind: switch
  gems: [blue]
  to: red
  picture: pictures/bdd2b95bd4e60114.jpg
  outline: [111.5, 111.5, 60.01, 0.655, 0.787, 59.56, 1.0]
- kind: switch
  gems: [red]
  to: blue
  picture: pictures/3bbe6fb35fc2fd3d.jpg
  outline: [111.5, 111.5, 59.201, -5.538, 7.71, 58.954, 1.0]
- kind: subway
  gems: [red]
  picture: pictures/c3ead0998398d1b9.jpg
  outline: [111.5, 111.5, 58.075, -12.42, 9.958, 58.393, 1.0]
- kind: subway
  gems: [blue]
  picture: pictures/c3f36f08dc69eb83.jpg
  outline: [111.5, 111.5, 59.979, -4.457, 3.606, 59.981, 1.0]
- kind: subway
  gems: [blue]
  picture: pictures/b1acda4e4fd33317.jpg
  outline: [111.5, 111.5, 59.812, -2.863, 1.931, 60.174, 1.0]
- kind: die
  die: start
  house: red
  print: hand
  picture: pictures/1c27de295a240708.jpg
  outline: [95.5, 95.5, 51.166, 6.38, -7.14, 50.932, 0.941]
- kind: die
  die: gem
  gem: red
  picture: pictures/daa5f77faf5f1fe9.jpg
  outline: [95.0, 95.0, 50.695, 7.067, -6.688, 51.082, 0.997]
- kind: die
  die: feature
  feature: cap
  picture: pictures/9938918991fdc410.jpg
  outline: [94.0, 94.0, 50.721, -0.885, 1.418, 50.863, 0.952]
- kind: house
  colour: red
  picture: pictures/7b3b3914bc7878da.jpg
  outline: [111.5, 111.5, 45.011, 27.494, -22.633, 53.935, 0.92]
  paint: [0.173, 0.188, 0.675]
  hand_way: [0.453, 0.892]
  prints:
  - print: hand
    outline: [117.106, 124.519, 15.916, 1.216, -0.271, 18.034, 0.338]
  - print: foot
    outline: [92.635, 74.485, 11.763, 1.324, -0.88, 10.109, 0.096]
- kind: house
  colour: green
  picture: pictures/bcbafc30fe926ef8.jpg
  outline: [111.5, 111.5, 43.756, 38.715, -41.814, 39.667, 0.846]
  paint: [0.235, 0.471, 0.145]
  hand_way: [-0.741, 0.672]
  prints:
  - print: hand
    outline: [92.652, 121.41, 14.723, 6.67, -7.899, 15.28, 0.437]
  - print: foot
    outline: [135.962, 82.548, 12.002, 5.07, -5.427, 9.323, 0.136]
- kind: house
  colour: blue
  picture: pictures/0a3e03c831ce6745.jpg
  outline: [111.5, 111.5, 60.146, 6.872, -6.406, 57.612, 0.797]
  paint: [0.608, 0.298, 0.114]
  hand_way: [0.995, -0.095]
  prints:
  - print: hand
    outline: [147.228, 101.632, 12.322, -3.54, 8.432, 13.957, 0.265]
  - print: foot
    outline: [88.061, 103.933, 14.834, 7.235, -8.607, 7.161, 0.087]
- kind: die
  die: start
  house: red
  print: foot
  picture: pictures/9dd228feaeb2a6a9.jpg
  outline: [93.0, 93.0, 49.178, 11.583, -11.653, 48.778, 0.937]
- kind: die
  die: gem
  gem: blue
  picture: pictures/eb73a05e22cccbed.jpg
  outline: [97.0, 97.0, 50.706, -6.919, 6.594, 52.244, 0.97]
- kind: die
  die: feature
  feature: stripes
  picture: pictures/0eb6fda6f67c7e2b.jpg
  outline: [95.5, 95.5, 51.036, -4.088, 4.931, 51.424, 0.951]
- kind: house
  colour: red
  picture: pictures/527c90d290fd6cc8.jpg
  outline: [111.5, 111.5, 54.357, -9.117, 7.743, 59.837, 0.854]
  paint: [0.153, 0.165, 0.675]
  hand_way: [0.178, -0.984]
  prints:
  - print: foot
    outline: [102.868, 128.989, 10.518, -3.042, 7.688, 17.211, 0.362]
  - print: hand
    outline: [114.087, 70.348, 15.65, -8.74, 5.149, 9.82, 0.213]
- kind: house
  colour: green
  picture: pictures/0ebe77c5a88ba039.jpg
  outline: [111.5, 111.5, 49.828, 32.874, -34.353, 46.815, 0.817]
  paint: [0.231, 0.467, 0.141]
  hand_way: [-0.832, 0.555]
  prints:
  - print: hand
    outline: [88.903, 118.496, 15.616, 4.873, -6.587, 16.504, 0.343]
  - print: foot
    outline: [138.867, 85.701, 12.171, 5.476, -5.889, 9.162, 0.156]
- kind: house
  colour: blue
  picture: pictures/3af7db1821e387b1.jpg
  outline: [111.5, 111.5, 55.897, 9.819, -8.094, 59.662, 0.811]
  paint: [0.635, 0.314, 0.118]
  hand_way: [0.178, 0.984]
  prints:
  - print: hand
    outline: [121.078, 129.394, 14.715, -4.964, 3.753, 17.164, 0.041]
  - print: foot
    outline: [111.506, 71.424, 11.678, 3.448, 0.502, 11.647, 0.305]
- kind: die
  die: start
  house: green
  print: hand
  picture: pictures/f9ed2d833528e8ef.jpg
  outline: [95.5, 95.5, 51.515, 3.52, -4.019, 51.493, 0.922]
- kind: die
  die: gem
  gem: red
  picture: pictures/c45b2af858121ce6.jpg
  outline: [95.5, 95.5, 50.047, -9.583, 9.266, 50.995, 0.975]
- kind: die
  die: feature
  feature: boots
  picture: pictures/78c13fdf0747540a.jpg
  outline: [94.5, 94.5, 46.608, 18.904, -17.458, 47.578, 1.005]
- kind: house
  colour: red
  picture: pictures/93a14c3045ecbecd.jpg
  outline: [111.5, 111.5, 52.638, -28.338, 29.75, 47.644, 0.803]
  paint: [0.149, 0.159, 0.647]
  hand_way: [-0.883, -0.469]
  prints:
  - print: foot
    outline: [130.848, 115.547, 14.375, -7.505, 10.183, 7.382, 0.376]
  - print: hand
    outline: [78.356, 87.76, 11.863, 6.782, -11.22, 9.471, 0.211]
- kind: house
  colour: green
  picture: pictures/b3734ef10c47b2f6.jpg
  outline: [111.5, 111.5, 51.313, -31.749, 32.11, 50.377, 0.839]
  paint: [0.227, 0.459, 0.137]
  hand_way: [-0.855, -0.519]
  prints:
  - print: hand
    outline: [85.287, 86.373, 14.272, 6.355, -10.127, 11.368, 0.152]
  - print: foot
    outline: [137.037, 117.62, 13.063, -7.181, 10.735, 8.204, 0.156]
- kind: house
  colour: blue
  picture: pictures/03cda958878a9031.jpg
  outline: [111.5, 111.5, 60.461, 2.154, -1.591, 58.933, 0.833]
  paint: [0.604, 0.294, 0.11]
  hand_way: [1.0, -0.014]
  prints:
  - print: hand
    outline: [147.214, 103.628, 11.611, -5.67, 11.236, 12.67, 0.266]
  - print: foot
    outline: [87.43, 101.788, 16.809, -4.508, -1.526, 10.901, 0.13]
- kind: die
  die: start
  house: green
  print: foot
  picture: pictures/58a4c0dc8814e598.jpg
  outline: [94.0, 94.0, 50.419, 5.726, -6.231, 50.522, 0.942]
- kind: die
  die: gem
  gem: blue
  picture: pictures/a602c18f38cdd522.jpg
  outline: [97.0, 97.0, 48.362, 18.817, -18.185, 49.207, 0.988]
- kind: die
  die: feature
  feature: cap
  picture: pictures/3e3333498ea1f65a.jpg
  outline: [94.0, 94.0, 50.46, -2.898, 3.672, 50.683, 0.977]
- kind: house
  colour: red
  picture: pictures/b5af4bcd3456abef.jpg
  outline: [111.5, 111.5, 43.153, -41.842, 42.322, 41.551, 0.819]
  paint: [0.149, 0.161, 0.629]
  hand_way: [-0.721, 0.693]
  prints:
  - print: hand
    outline: [86.105, 121.299, 12.862, 7.994, -9.445, 15.297, 0.373]
  - print: foot
    outline: [129.528, 81.097, 12.702, 6.563, -7.419, 8.705, 0.031]
- kind: house
  colour: green
  picture: pictures/1747ff6cf0e5516c.jpg
  outline: [111.5, 111.5, 46.126, 32.897, -29.277, 50.81, 0.864]
  paint: [0.235, 0.475, 0.145]
  hand_way: [-0.564, -0.826]
  prints:
  - print: hand
    outline: [94.28, 77.18, 15.173, -1.605, -1.147, 12.544, 0.231]
  - print: foot
    outline: [125.851, 126.274, 10.275, 8.742, -4.197, 15.906, 0.394]
- kind: house
  colour: blue
  picture: pictures/03f6ddaacb83c869.jpg
  outline: [111.5, 111.5, 45.471, -26.222, 21.365, 54.561, 0.942]
  paint: [0.624, 0.322, 0.139]
  hand_way: [-0.437, 0.9]
  prints:
  - print: hand
    outline: [104.937, 125.076, 12.924, 9.865, -11.612, 11.609, 0.329]
  - print: foot
    outline: [129.764, 75.463, 9.381, -4.343, 5.216, 9.844, 0.151]
- kind: die
  die: start
  house: blue
  print: hand
  picture: pictures/e8e2a73d35bab082.jpg
  outline: [95.5, 95.5, 50.392, -8.637, 7.835, 51.035, 0.957]
- kind: die
  die: gem
  gem: red
  picture: pictures/36ff4b42ec333f5e.jpg
  outline: [95.0, 95.0, 50.747, -2.153, 1.975, 51.57, 0.98]
- kind: die
  die: feature
  feature: stripes
  picture: pictures/1dfe27e6dae5ec7b.jpg
  outline: [95.0, 95.0, 50.466, 4.913, -3.747, 51.088, 0.971]
- kind: house
  colour: red
  picture: pictures/7869ad8f44a888b3.jpg
  outline: [111.5, 111.5, 56.899, 11.299, -11.048, 59.471, 0.842]
  paint: [0.145, 0.159, 0.639]
  hand_way: [0.98, -0.199]
  prints:
  - print: hand
    outline: [137.026, 96.426, 15.99, -5.091, 9.253, 13.073, 0.307]
  - print: foot
    outline: [77.009, 107.122, 13.818, 0.164, -5.29, 10.918, 0.363]
- kind: house
  colour: green
  picture: pictures/4d1b7124498dc4e5.jpg
  outline: [111.5, 111.5, 40.326, -41.376, 37.545, 44.194, 0.854]
  paint: [0.231, 0.471, 0.145]
  hand_way: [0.7, -0.714]
  prints:
  - print: hand
    outline: [134.777, 81.553, 15.002, 5.57, -0.566, 12.515, 0.132]
  - print: foot
    outline: [92.197, 121.954, 6.188, -10.628, 8.867, 14.639, 0.411]
- kind: house
  colour: blue
  picture: pictures/99501aa45963b0ef.jpg
  outline: [111.5, 111.5, 56.827, -17.546, 17.753, 57.876, 0.824]
  paint: [0.596, 0.298, 0.114]
  hand_way: [-0.955, -0.295]
  prints:
  - print: hand
    outline: [88.282, 94.598, 12.926, -10.617, 8.379, 13.15, 0.165]
  - print: foot
    outline: [146.748, 112.219, 12.99, -3.787, 7.05, 9.023, 0.337]
- kind: die
  die: start
  house: blue
  print: foot
  picture: pictures/4b01b4be37fce16e.jpg
  outline: [94.5, 94.5, 49.536, -10.202, 10.169, 50.323, 0.996]
- kind: die
  die: gem
  gem: blue
  picture: pictures/1cc383c5fb5296fb.jpg
  outline: [97.5, 97.5, 51.247, 0.283, 0.304, 52.923, 0.965]
- kind: die
  die: feature
  feature: boots
  picture: pictures/1820deecc4812c16.jpg
  outline: [94.5, 94.5, 50.4, -2.95, 3.66, 51.095, 0.981]
- kind: house
  colour: red
  picture: pictures/6afe9e7207766103.jpg
  outline: [111.5, 111.5, 55.759, -22.951, 23.412, 52.218, 0.789]
  paint: [0.143, 0.157, 0.647]
  hand_way: [-0.936, -0.353]
  prints:
  - print: hand
    outline: [77.579, 90.92, 8.403, -10.219, 8.774, 12.85, 0.273]
  - print: foot
    outline: [133.976, 113.128, 15.758, -6.48, 8.485, 8.323, 0.23]
- kind: house
  colour: green
  picture: pictures/f0fff35783895e7e.jpg
  outline: [111.5, 111.5, 50.886, 12.261, -9.891, 59.274, 0.923]
  paint: [0.239, 0.482, 0.161]
  hand_way: [-0.217, -0.976]
  prints:
  - print: foot
    outline: [116.051, 128.295, 9.211, 6.811, -5.331, 16.725, 0.268]
  - print: hand
    outline: [104.101, 71.526, 16.508, -0.24, -1.832, 11.19, 0.14]
- kind: house
  colour: blue
  picture: pictures/86249adf63481c26.jpg
  outline: [111.5, 111.5, 55.511, 8.983, -7.116, 59.786, 0.814]
  paint: [0.627, 0.314, 0.12]
  hand_way: [0.164, 0.986]
  prints:
  - print: hand
    outline: [120.468, 129.197, 13.699, -7.356, 6.25, 16.458, 0.105]
  - print: foot
    outline: [111.685, 71.559, 11.493, 3.446, 0.287, 11.517, 0.299]
