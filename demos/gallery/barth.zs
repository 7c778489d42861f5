# Barth's sextic, within a ball.
param t = 0
colour: 0x9d7bd6
place = 2
around = pi/2 + 2*pi*(place + 1/2)/6
cx = 4*cos(around); cy = -0.45; cz = -4*sin(around); S = 0.95
box: cx - S:cx + S, cy - S:cy + S, cz - S:cz + S

clock = t + 1.7*place
turn = 0.5*clock
u = ((x - cx)*cos(turn) - (z - cz)*sin(turn))/S
v = (y - cy)/S
w = ((x - cx)*sin(turn) + (z - cz)*cos(turn))/S

G = (1 + sqrt(5))/2
b = 1 + 0.12*sin(0.8*clock)
planes(x, y, z) = 4*(G^2*x^2 - y^2)*(G^2*y^2 - z^2)*(G^2*z^2 - x^2)
barth(x, y, z) = max((1 + 2*G)*(x^2 + y^2 + z^2 - b^2)^2 - planes(x, y, z), x^2 + y^2 + z^2 - 1.805^2)
barth(1.9*u, 1.9*v, 1.9*w)
