r=0.3
param r = 1/2
param h := 2r + sin(r)^3
w(a) = hypot(a, h, 0.1)
box: -w(1):pi, 0x1p-70:h,
     -r:max(r, 1e-3)
level: 2^3
x^2 + y^2 - r z
