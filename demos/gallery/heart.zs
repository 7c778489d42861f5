# A heart that beats.
param t = 0
colour: 0xd9404f
place = 0
around = pi/2 + 2*pi*(place + 1/2)/6
cx = 4*cos(around); cy = -0.45; cz = -4*sin(around); S = 0.95
box: cx - S:cx + S, cy - S:cy + S, cz - S:cz + S

clock = t + 1.7*place
turn = 0.5*clock
u = ((x - cx)*cos(turn) - (z - cz)*sin(turn))/S
v = (y - cy)/S
w = ((x - cx)*sin(turn) + (z - cz)*cos(turn))/S

k = 1.35/(1 + 0.12*sin(2.5*clock)^6)
heart(x, y, z) = x^2 + 2.25*y^2 + z^2 - 1 - z*cbrt(x^2 + 0.1125*y^2)
heart(k*u, k*w, k*v + 0.1)
