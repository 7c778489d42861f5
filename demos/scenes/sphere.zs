# The unit sphere. Its volume is 4 pi / 3.
# volume: 4.18879
# euler: 2
# parts: 1
box: -1.5:1.5
x^2+y^2+z^2-1
