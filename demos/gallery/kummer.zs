# Kummer's quartic, with its sixteen nodes, within a ball.
param t = 0
colour: 0x4f94dc
place = 1
around = pi/2 + 2*pi*(place + 1/2)/6
cx = 4*cos(around); cy = -0.45; cz = -4*sin(around); S = 0.95
box: cx - S:cx + S, cy - S:cy + S, cz - S:cz + S

clock = t + 1.7*place
turn = -0.5*clock
u = ((x - cx)*cos(turn) - (z - cz)*sin(turn))/S
v = (y - cy)/S
w = ((x - cx)*sin(turn) + (z - cz)*cos(turn))/S

m = 1.3 + 0.2*sin(0.5*clock)
l = (3*m^2 - 1)/(3 - m^2)
planes(x, y, z) = (1 - z - sqrt(2)*x)*(1 - z + sqrt(2)*x)*(1 + z + sqrt(2)*y)*(1 + z - sqrt(2)*y)
kummer(x, y, z) = max((x^2 + y^2 + z^2 - m^2)^2 - l*planes(x, y, z), x^2 + y^2 + z^2 - 2.28^2)
kummer(2.4*u, 2.4*w, 2.4*v)
