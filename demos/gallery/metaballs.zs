# Five balls that merge and part.
param t = 0
colour: 0xde85b4
place = 5
around = pi/2 + 2*pi*(place + 1/2)/6
cx = 4*cos(around); cy = -0.45; cz = -4*sin(around); S = 0.95
box: cx - S:cx + S, cy - S:cy + S, cz - S:cz + S

clock = t + 1.7*place
turn = -0.5*clock
u = ((x - cx)*cos(turn) - (z - cz)*sin(turn))/S
v = (y - cy)/S
w = ((x - cx)*sin(turn) + (z - cz)*cos(turn))/S

near(a, b, c, s) = (u - 0.3*sin(a*clock + s))^2 + (v - 0.3*cos(b*clock + 2*s))^2 + (w - 0.3*sin(c*clock + 3*s))^2
blob(a, b, c, s, R) = max(0, 1 - near(a, b, c, s)/R^2)^2
1/4 - (blob(1.1, 0.7, 0.9, 0, 0.44) + blob(0.6, 1.3, 0.5, 1.3, 0.40) + blob(0.9, 0.4, 1.4, 2.6, 0.36) +
       blob(1.7, 0.9, 0.3, 3.9, 0.32) + blob(0.3, 1.6, 1.1, 5.2, 0.34))
