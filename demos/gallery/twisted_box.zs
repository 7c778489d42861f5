# A rounded box that twists to and fro.
param t = 0
colour: 0x48b8b5
place = 4
around = pi/2 + 2*pi*(place + 1/2)/6
cx = 4*cos(around); cy = -0.45; cz = -4*sin(around); S = 0.95
box: cx - S:cx + S, cy - S:cy + S, cz - S:cz + S

clock = t + 1.7*place
turn = 0.5*clock
u = ((x - cx)*cos(turn) - (z - cz)*sin(turn))/S
v = (y - cy)/S
w = ((x - cx)*sin(turn) + (z - cz)*cos(turn))/S

h = 2.2*v*sin(0.6*clock)
to_box(p, q, r) = hypot(max(p, 0), max(q, 0), max(r, 0)) + min(max(p, q, r), 0)
to_box(abs(u*cos(h) - w*sin(h)) - 0.3, abs(v) - 0.78, abs(u*sin(h) + w*cos(h)) - 0.3) - 0.12
