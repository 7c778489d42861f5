# A gyroid sheet cut to a ball. The volume is from samples, good to about 0.1%.
# volume: 390.2
box: -10:10
max(abs(sin(x)*cos(y)+sin(y)*cos(z)+sin(z)*cos(x))-0.2, hypot(x,y,z)-9)
