# A gyroid that flows upward, within a ball. It stands in the middle of the gallery, where y is up.
param t = 0
colour: 0xe3a84b
cy = -0.05; S = 1.4
box: -S:S, cy - S:cy + S, -S:S

turn = 0.25*t
u = (x*cos(turn) - z*sin(turn))/S
v = (y - cy)/S
w = (x*sin(turn) + z*cos(turn))/S

wave(x, y, z) = sin(x)*cos(y) + sin(y)*cos(z) + sin(z)*cos(x)
max((abs(wave(6*u, 6*v - 0.8*t, 6*w)) - 0.35 - 0.25*sin(0.7*t))/6, hypot(u, v, w) - 0.95)
