# A ring of radius 1 and thickness 1/2. Its volume is pi^2 / 8.
# volume: 1.23370
# euler: 0
# parts: 1
box: -1.5:1.5
hypot(hypot(x,y)-1,z)-0.25
