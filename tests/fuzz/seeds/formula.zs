k = 2*pi/3
# Most of the syntax, for the fuzzer to start from.
const float r = 0x1.8p-3f; θ := 30°
f(a, b) = √(a² + b⁻²) − |a·b| \
    + sin^2(2πa) + cos³[b] - e^-a
g(x) = \frac{f(x, 1e-400)}{np.hypot(x, y, ½)} \cdot \left(x.^2\right)
return max(g(6xyz), log(exp(z)) ** 0.25, min(pow(x, 3), sqrt(y)),
           r θ k) >= 1.5e+2;
