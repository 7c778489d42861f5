param n = 5; param r = n/3
box: -translate(r, 1, 2):scale(r, 2) + 1
cell: radians(r)
d = extrude(polygon(0, 0, r, 0, 0, 1), 2)
smooth_union(repeat_polar(translate(box(1, 1, r), 2, 0), n), twist(d, 0.1), revolve(circle(r)), 0.2)
