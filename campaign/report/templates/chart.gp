{# Curves over one axis. The key lies below the plot, and the figure grows to hold it. #}
reset session
set encoding utf8
{% for one in series %}
$series{{ loop.index }} << END
{{ one.rows }}END
{% endfor %}

{# Okabe and Ito's colours, which most colour-blind readers can tell apart. #}
array colours = [0x0072B2, 0xD55E00, 0x009E73, 0xCC79A7, 0xE69F00, 0x56B4E9, 0x5B3A8C]
colour(i) = i < 0 ? 0x555B63 : colours[i % |colours| + 1]
set style line 1 linewidth 2.0 dashtype solid
set style line 2 linewidth 1.6 dashtype (12, 6)
set style line 3 linewidth 2.0 dashtype (2, 3)
set style line 4 linewidth 1.4 dashtype (16, 4, 2, 4)
model = 1; persistence = 2; linear = 3; truth = 4

key_columns = {{ longest_label }} > 28 ? 1 : {{ longest_label }} > 15 ? 2 : 3
key_rows = ceil({{ length(key) }}.0 / key_columns)
height = 334.0 + 19 * key_rows
set lmargin at screen 0.14
set rmargin at screen 0.97
set tmargin at screen 1 - 12 / height
set bmargin at screen 1 - 268 / height
set key at screen 0.04, screen 1 - 326 / height left top Left reverse noenhanced samplen 2.5 spacing 1.05
if (GPVAL_VERSION >= 6) { set key columns key_columns keywidth screen 0.94 } else { set key maxrows key_rows }

set border 3 linecolor rgb "#555B63"
set tics nomirror out scale 0.5, 0.25 textcolor rgb "#1C2128"
set xtics offset 0, 0.3
set grid ytics linecolor rgb "#E3E6EA" linewidth 1 dashtype solid
set xlabel {{ quoted(x_label) }} noenhanced offset 0, 0.6
set label {{ quoted(y_label) }} at screen 0.02, graph 0.5 center rotate noenhanced
set xrange [{{ x.0 }} : {{ x.1 }}]
{% if logarithmic_x %}
set logscale x
set xtics (1e-4, 3e-4, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000, 3000, 10000)
{% endif %}
{% if counts %}
set xtics 1
{% endif %}
{% if logarithmic %}
set logscale y
set format y "10^{" . "%L}"
set yrange [10.0 ** floor({{ y.0 }}) : 10.0 ** ceil({{ y.1 }})]
set ytics 10.0 ** ceil(({{ y.1 }} - ({{ y.0 }})) / 8) logscale
{% else %}
set yrange [{{ y.0 }} : {{ y.1 }}]
{% endif %}
{% if bound > 0 %}
set arrow from graph 0, first {{ bound }} to graph 1, first {{ bound }} nohead linecolor rgb "#B3261E" linewidth 0.8
set label "bound" at graph 1, first {{ bound }} right offset 0, -0.55 textcolor rgb "#B3261E" font ",9" front
{% endif %}

set terminal svg size 560, height dynamic font "sans-serif,12" background "white"
set output "{{ name }}.svg"
plot \
{% for one in series %}
{% if one.band %}
  $series{{ loop.index }} using 1:3:4 with filledcurves fillcolor rgb colour({{ one.colour }}) fillstyle transparent solid 0.16 noborder notitle, \
{% endif %}
{% endfor %}
{% for one in series %}
  $series{{ loop.index }} using 1:2 with linespoints linestyle {{ one.predictor }} pointtype {{ one.point_type }} pointsize 0.4 linecolor rgb colour({{ one.colour }}) notitle, \
{% endfor %}
{% for one in key %}
  keyentry with linespoints linestyle {{ one.predictor }} pointtype {{ one.point_type }} pointsize 0.4 linecolor rgb colour({{ one.colour }}) title {{ quoted(one.label) }} noenhanced, \
{% endfor %}

set terminal pdfcairo size 5.6in, (height / 100)in font "sans-serif,11" fontscale 0.62
set output "{{ name }}.pdf"
replot
unset output
