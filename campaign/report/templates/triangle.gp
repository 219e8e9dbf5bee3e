{# Part of the composition triangle: most A at the left, most B at the right and most C at the top. #}
reset session
set encoding utf8
$markers << END
{% for marker in markers %}
{{ marker.a }} {{ marker.b }} {{ marker.value }} {{ marker.held_out }}
{% endfor %}
END

a0 = {{ least.0 }}; b0 = {{ least.1 }}; c0 = {{ least.2 }}
span = 1 - a0 - b0 - c0
X(a, b) = (b - b0 + (1 - a - b - c0) / 2) / span
Y(a, b) = sqrt(3) / 2 * (1 - a - b - c0) / span
tenths = floor(10 * span + 0.5)

set style arrow 1 nohead linecolor rgb "#E3E6EA" back
set style arrow 2 nohead linecolor rgb "#555B63" back
do for [i = tenths - 1 : 0 : -1] {
  d = i / 10.0; e = span - d; style = i == 0 ? 2 : 1
  set arrow from X(a0 + d, b0), Y(a0 + d, b0) to X(a0 + d, b0 + e), Y(a0 + d, b0 + e) arrowstyle style
  set arrow from X(a0, b0 + d), Y(a0, b0 + d) to X(a0 + e, b0 + d), Y(a0 + e, b0 + d) arrowstyle style
  set arrow from X(a0 + e, b0), Y(a0 + e, b0) to X(a0, b0 + e), Y(a0, b0 + e) arrowstyle style
}
do for [i = 0 : tenths] {
  d = i / 10.0; e = span - d
  set label sprintf("%.1f", a0 + d) at X(a0 + d, b0), Y(a0 + d, b0) right offset -0.6, 0.3 font ",10" front
  set label sprintf("%.1f", b0 + d) at X(a0 + e, b0 + d), 0 center offset -0.4, -0.8 font ",10" front
  set label sprintf("%.1f", c0 + d) at X(a0, b0 + e), Y(a0, b0 + e) left offset 0.7, 0.1 font ",10" front
}
set label "Fraction of A" at 0.11, 0.5 center rotate by 60
set label "Fraction of B" at 0.5, -0.12 center
set label "Fraction of C" at 0.89, 0.5 center rotate by -60

unset border
unset xtics
unset ytics
set lmargin at screen 0.02
set rmargin at screen 0.82
set bmargin at screen 0.02
set tmargin at screen 0.98
set xrange [-0.1 : 1.1]
set yrange [-0.16 : 0.92]

set terminal svg size 560, 420 dynamic font "sans-serif,12" background "white"
set output "{{ name }}.svg"
{% if tile > 0 %}
side = 0.92 * {{ tile }} / span
side = side > 0.2 ? 0.2 : side < 0.04 ? 0.04 : side
{% for marker in markers %}
set pixmap {{ loop.index1 }} "{{ marker.tile }}" at first X({{ marker.a }}, {{ marker.b }}), Y({{ marker.a }}, {{ marker.b }}) size side, side center front
{% endfor %}
plot $markers using (X($1, $2)):(Y($1, $2)) with dots notitle
{% else %}
set palette defined (0 "#440154", 1 "#3B528B", 2 "#21918C", 3 "#5EC962", 4 "#FDE725")
set logscale cb
set cbrange [{{ lowest }} : {{ highest }}]
set format cb "10^{" . "%L}"
set cblabel {{ quoted(label) }} noenhanced
set colorbox user origin screen 0.83, screen 0.16 size screen 0.025, screen 0.72
{% if held_out %}
set label "Squares are held out" at screen 0.02, screen 0.94 font ",10"
{% endif %}
plot $markers using (X($1, $2)):($4 > 0 ? NaN : Y($1, $2)):3 with points pointtype 7 pointsize 2.4 palette notitle, \
  $markers using (X($1, $2)):($4 > 0 ? Y($1, $2) : NaN):3 with points pointtype 5 pointsize 2.2 palette notitle, \
  $markers using (X($1, $2)):(Y($1, $2)):({{ length(markers) }} > 28 ? "" : sprintf("%.1e", $3)) with labels offset 0, -1.2 font ",9" notitle
{% endif %}

set terminal pdfcairo size 5.6in, 4.2in font "sans-serif,11" fontscale 0.62 pointscale 0.8
set output "{{ name }}.pdf"
replot
unset output
