# A quartic surface of genus 3. The volume is from samples, good to about 0.1%.
# volume: 52.87
# euler: -4
# parts: 1
box: -4:4
(x^2-4)^2+(y^2-4)^2+(z^2-4)^2+3*(x^2*y^2+x^2*z^2+y^2*z^2)+6*x*y*z-10*(x^2+y^2+z^2)+22
